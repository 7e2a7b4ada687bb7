package org.spikesort.experiments;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.sparse.ModelFit;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.Sorting;
import org.spikesort.io.Unit;
import org.spikesort.io.text.Json;
import org.spikesort.sorter.Journal;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.simulation.Feature;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;
import org.spikesort.validation.simulation.SimulationFiles;

/** Tests what a cluster requires: every task and result is serialisable, and no task relies on shared mutable state. */
class TaskSerialisationTest {
    private static final Runner THREADS = Runner.threads(2);

    private static final Runner SERIALISING_RUNNER = new Runner() {
        @Override
        public <R> void run(int count, Task<R> task, Consumer<? super R> sink) {
            List<Task<R>> workers = List.of(copyBySerialisation(task), copyBySerialisation(task));
            THREADS.run(
                    count, index -> copyBySerialisation(workers.get(index % 2).run(index)), sink);
        }

        @Override
        public Runner local() {
            return THREADS;
        }
    };

    @TempDir
    Path directory;

    @SuppressWarnings("unchecked")
    private static <T> T copyBySerialisation(T value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
            out.flush();
            return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    private Recording writeAndOpenSimulation(Scenario scenario) {
        SimulationFiles files = new SimulationFiles(directory.resolve("a.dat"));
        files.write(new Simulation(scenario), false);
        return Recordings.open(files.dat(), new ReadOptions().probe(files.probe()));
    }

    private static void assertSortingsEqual(Sorting local, Sorting remote) {
        assertTrue(local.spikes().count() > 0);
        assertArrayEquals(local.spikes().samples(), remote.spikes().samples());
        assertArrayEquals(local.spikes().units(), remote.spikes().units());
        assertArrayEquals(local.spikes().probabilities(), remote.spikes().probabilities());
        assertEquals(
                local.units().stream().map(Unit::measures).toList(),
                remote.units().stream().map(Unit::measures).toList());
    }

    @Test
    void serialisesLearningAndApplyingWithMotion() {
        Recording recording = writeAndOpenSimulation(Scenario.of(16).lasting(30).with(Feature.JUMP));
        Sorter.Learned local = Sorter.learn(recording, Settings.DEFAULT, THREADS, Progress.NONE, Journal.none());
        assertEquals(1, local.sorting().motion().size());
        assertSortingsEqual(
                local.sorting(), Sorter.sort(recording, Settings.DEFAULT, SERIALISING_RUNNER, Progress.NONE));
        assertSortingsEqual(
                local.model().apply(recording, THREADS, Progress.NONE),
                local.model().apply(recording, SERIALISING_RUNNER, Progress.NONE));
    }

    @ParameterizedTest
    @EnumSource
    void serialisesEveryModelType(ModelType type) {
        Random random = new Random(1);
        float[][] points = new float[600][6];
        for (float[] point : points) {
            Arrays.fill(point, 0, 3, random.nextInt(2));
            Arrays.fill(point, 3, 6, random.nextInt(2));
            point[random.nextInt(6)] = random.nextInt(2);
        }
        ModelFit fit = new ModelFit(type, 2, List.of(), null, null, null, null, 6, 1, 0);
        assertEquals(
                Json.write(fit.run(points, THREADS, Progress.NONE).facts()),
                Json.write(fit.run(points, SERIALISING_RUNNER, Progress.NONE).facts()));
    }

    @Test
    void serialisesThesisMethods() {
        Recording recording = writeAndOpenSimulation(Scenario.of(1).lasting(2));
        for (Settings settings :
                List.of(Settings.DEFAULT.with(Settings.Model.DSC), Settings.DEFAULT.with(Settings.Preset.THESIS))) {
            assertSortingsEqual(
                    Sorter.sort(recording, settings, THREADS, Progress.NONE),
                    Sorter.sort(recording, settings, SERIALISING_RUNNER, Progress.NONE));
        }
    }
}
