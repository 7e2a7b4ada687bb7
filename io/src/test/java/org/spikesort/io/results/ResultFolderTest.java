package org.spikesort.io.results;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Sortings;
import org.spikesort.io.Spikes;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.neuroscope.NeurosuiteWriter;
import org.spikesort.io.nwb.NwbWriter;
import org.spikesort.io.phy.PhyWriter;

class ResultFolderTest {
    @TempDir
    Path directory;

    private Path outputDirectory;
    private Recording recording;

    @BeforeEach
    void createRecording() throws IOException {
        outputDirectory = directory.resolve("out");
        recording = Sortings.createRecording(directory);
    }

    private void writeResult(int unitCount, boolean overwrite) {
        ResultFolder.write(Sortings.of(recording, unitCount), outputDirectory, overwrite);
    }

    private void assertRejected(String expectedMessage) {
        String message = assertThrows(BadInputException.class, () -> writeResult(1, true))
                .getMessage();
        assertTrue(message.contains(expectedMessage) && message.contains("--out"), message);
    }

    /** The result directories remain in {@code target}, where the Python tests open them with third-party readers. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 500})
    void roundTripsSpikes(int unitCount) throws IOException {
        Sorting sorting = Sortings.of(recording, unitCount);
        Path resultDirectory = Path.of("target", "results", "units" + unitCount);
        ResultFolder.write(sorting, resultDirectory, true, path -> {
            NwbWriter.write(sorting, path.resolve(NwbWriter.FILE));
            PhyWriter.write(sorting, Sortings.createSnippets(sorting), path.resolve("phy"));
            NeurosuiteWriter.write(sorting, Sortings.createSnippets(sorting), path.resolve("neurosuite"));
        });
        Spikes read = ResultFolder.readSpikes(resultDirectory);
        assertArrayEquals(sorting.spikes().samples(), read.samples());
        assertArrayEquals(sorting.spikes().units(), read.units());
        assertArrayEquals(sorting.spikes().amplitudes(), read.amplitudes());
        assertEquals(20_000, RunFile.read(resultDirectory).getRateHz());
        assertEquals(
                unitCount + 1,
                Files.readAllLines(resultDirectory.resolve("units.csv")).size());
    }

    @Test
    void writesTablesInDocumentedFormat() throws IOException {
        writeResult(1, false);
        assertEquals(
                List.of("unit,sample,time_s,amplitude,probability", "0,100,0.005000,0.750,0.7500000"),
                Files.readAllLines(outputDirectory.resolve("spikes.csv")).subList(0, 2));
        assertTrue(Files.readString(outputDirectory.resolve("units.csv"))
                .contains("\n0,good,0,2,100,2.5000,8.25,0.00100"));
        assertTrue(
                Files.readString(outputDirectory.resolve("segments.csv")).endsWith(", 1.dat\",0,20000,0.000000,0,\n"));
        assertEquals(
                List.of("group,time_s,depth_um,displacement_um", "1,0.250,100.0,0.00", "1,0.750,100.0,-2.50"),
                Files.readAllLines(outputDirectory.resolve("motion.csv")));
        assertEquals(
                50,
                RunFile.read(outputDirectory)
                        .get("masked")
                        .get("1")
                        .asList()
                        .get(0)
                        .asList()
                        .get(1)
                        .asInt());
    }

    @Test
    void writesReasonOfEachMaskedSpan() throws IOException {
        writeResult(1, false);
        assertEquals(
                Sortings.of(recording, 1).maskReasons().get(1),
                RecordingSummary.decodeMaskedSpans(
                        RunFile.read(outputDirectory).get("mask_reasons").get("1")));
    }

    @Test
    void appendsLabelReasonToUnitTable() throws IOException {
        writeResult(2, false);
        assertEquals(
                List.of("label_reason", "", "few_spikes"),
                Files.readAllLines(outputDirectory.resolve("units.csv")).stream()
                        .map(line -> line.substring(line.lastIndexOf(',') + 1))
                        .toList());
    }

    @Test
    void requiresOverwriteAndPreservesUserFiles() throws IOException {
        writeResult(1, false);
        Files.writeString(
                Files.createDirectory(outputDirectory.resolve("mine")).resolve("notes.txt"), "unit 0 is a place cell");
        assertTrue(assertThrows(BadInputException.class, () -> writeResult(2, false))
                .getMessage()
                .contains("--overwrite"));
        ResultFolder.write(Sortings.of(recording, 2), outputDirectory, true, path -> {});
        assertEquals(2, RunFile.read(outputDirectory).get("units").asInt());
        assertFalse(Files.exists(outputDirectory.resolve("sorting.nwb")));
        assertEquals("unit 0 is a place cell", Files.readString(outputDirectory.resolve("mine/notes.txt")));
    }

    @Test
    void rejectsDirectoryOfAnotherProgram() throws IOException {
        Files.writeString(Files.createDirectory(outputDirectory).resolve("run.json"), "{\"format\": \"other\"}");
        assertRejected("not written by spikesort");
    }

    @Test
    void rejectsInputDirectoryAndSymlinkToIt() throws IOException {
        writeResult(1, false);
        recording = Sortings.createRecording(outputDirectory);
        assertRejected("holds the input");
        outputDirectory = Files.createSymbolicLink(directory.resolve("link"), outputDirectory);
        assertRejected("holds the input");
    }

    @Test
    void preservesEarlierResultAfterFailedWrite() throws IOException {
        writeResult(1, false);
        AtomicOutput.ContentWriter failingWriter = path -> {
            throw new IOException("No space left on device");
        };
        assertThrows(
                UncheckedIOException.class,
                () -> ResultFolder.write(Sortings.of(recording, 2), outputDirectory, true, failingWriter));
        assertEquals(1, RunFile.read(outputDirectory).get("units").asInt());
        try (Stream<Path> entries = Files.list(directory)) {
            assertEquals(2, entries.count());
        }
    }
}
