package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.simulation.Feature;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;
import org.spikesort.validation.simulation.SimulationFiles;

/** Verifies that the result tables do not depend on the thread count or the SIMD instruction set. */
class DeterminismTest {
    private static final List<String> RECORDINGS = List.of("tetrode", "probe");

    @TempDir
    static Path directory;

    /**
     * Sorts the recordings in directory {@code args[0]} into subdirectory {@code args[1]} on {@code args[2]} threads.
     */
    static final class SortAll {
        private SortAll() {}

        public static void main(String... args) {
            for (String name : RECORDINGS) {
                SimulationFiles files = new SimulationFiles(Path.of(args[0], name + ".dat"));
                Recording recording = Recordings.open(files.dat(), new ReadOptions().probe(files.probe()));
                Runner runner = Runner.threads(Integer.parseInt(args[2]));
                ResultFolder.write(
                        Sorter.sort(recording, Settings.DEFAULT, runner, Progress.NONE),
                        Path.of(args[0], args[1], name),
                        false);
            }
        }
    }

    @BeforeAll
    static void sortOnOneThread() {
        Scenario tetrode = Scenario.of(4).lasting(25).with(Feature.CHEWING, Feature.SYNCHRONY);
        Scenario probe = Scenario.of(24).withCells(8).lasting(16).with(Feature.JUMP);
        new SimulationFiles(directory.resolve("tetrode.dat")).write(new Simulation(tetrode), false);
        new SimulationFiles(directory.resolve("probe.dat")).write(new Simulation(probe), false);
        SortAll.main(directory.toString(), "reference", "1");
    }

    private static void assertSameTables(String variant) throws IOException {
        for (String name : RECORDINGS) {
            Path reference = directory.resolve("reference").resolve(name);
            assertTrue(ResultFolder.readSpikes(reference).count() > 500);
            for (String table : List.of("spikes.csv", "units.csv", "background.csv")) {
                Path other = directory.resolve(variant).resolve(name).resolve(table);
                assertEquals(-1, Files.mismatch(reference.resolve(table), other), name + "/" + table);
            }
        }
    }

    private static void assertSameInAnotherJvm(String variant, String... flags)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(flags));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), SortAll.class.getName()));
        command.addAll(List.of(directory.toString(), variant, "2"));
        Path log = directory.resolve(variant + ".log");
        int status = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        assertEquals(0, status, Files.readString(log));
        assertSameTables(variant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "7"})
    void producesSameTablesOnMoreThreads(String threads) throws IOException {
        SortAll.main(directory.toString(), threads, threads);
        assertSameTables(threads);
    }

    @Test
    @EnabledOnOs(architectures = {"amd64", "x86_64"})
    void producesSameTablesWithAvx2() throws IOException, InterruptedException {
        assertSameInAnotherJvm("avx2", "--add-modules=jdk.incubator.vector", "-XX:UseAVX=2");
    }

    /** Without {@code --add-modules}, the JVM has no Vector API. */
    @Test
    void producesSameTablesWithScalarKernels() throws IOException, InterruptedException {
        assertSameInAnotherJvm("scalar");
    }
}
