package org.spikesort.sorter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.Sorting;

class JournalTest {
    private static final Runner RUNNER = Runner.threads(2);

    @TempDir
    static Path directory;

    private static Recording recording;
    private static Sorting uninterrupted;
    private static byte[] completeJournal;
    private static int replayableTileCount;

    /** Two tetrodes, each with one neuron. */
    @BeforeAll
    static void sortOnce() throws IOException {
        Random random = new Random(1);
        ByteBuffer bytes = ByteBuffer.allocate(2 * 8 * 100_000).order(ByteOrder.LITTLE_ENDIAN);
        for (int t = 0, spike = 500; bytes.hasRemaining(); t++) {
            spike += t > spike + 30 ? 200 + random.nextInt(800) : 0;
            double x = (t - spike) / 3.0;
            for (int c = 0; c < 8; c++) {
                bytes.putShort(
                        (short) (20 * random.nextGaussian() - (400 - 30 * c) * (1 - x * x) * Math.exp(-x * x / 2)));
            }
        }
        Path dat = Files.write(directory.resolve("a.dat"), bytes.array());
        recording = Recordings.open(
                dat, new ReadOptions().rateHz(20_000.0).channelCount(8).groupSize(4));
        uninterrupted = Sorter.sort(recording, Settings.DEFAULT, RUNNER, Progress.NONE);
        assertTrue(uninterrupted.spikes().count() > 200);
        assertEquals(0, sortWithJournal(directory.resolve("complete")));
        completeJournal = Files.readAllBytes(directory.resolve("complete"));
        replayableTileCount = sortWithJournal(directory.resolve("complete"));
    }

    /** Sorts with a journal, asserts the uninterrupted result, and returns the number of replayed tiles. */
    private static int sortWithJournal(Path file) {
        try (Journal journal = Journal.open(file, recording, Settings.DEFAULT, Duration.ZERO)) {
            Sorting sorting = Sorter.sort(recording, Settings.DEFAULT, RUNNER, Progress.NONE, journal);
            assertArrayEquals(uninterrupted.spikes().samples(), sorting.spikes().samples());
            assertArrayEquals(uninterrupted.spikes().units(), sorting.spikes().units());
            assertArrayEquals(
                    uninterrupted.spikes().amplitudes(), sorting.spikes().amplitudes());
            assertArrayEquals(
                    uninterrupted.spikes().probabilities(), sorting.spikes().probabilities());
            return journal.resumedTiles();
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.45, 0.9})
    void replaysTruncatedOrCorruptJournalUpToFirstInvalidRecord(double fraction) throws IOException {
        int offset = (int) (fraction * completeJournal.length);
        byte[] damaged = completeJournal.clone();
        damaged[offset] ^= 1;
        for (byte[] content : List.of(Arrays.copyOf(completeJournal, offset), damaged)) {
            Path file = Files.write(directory.resolve("damaged"), content);
            int replayed = sortWithJournal(file);
            assertTrue(replayed > 0 && replayed < replayableTileCount, replayed + " of " + replayableTileCount);
            assertArrayEquals(completeJournal, Files.readAllBytes(file));
        }
    }

    @Test
    void discardsJournalIfSettingsOrInputChanged() throws IOException {
        try (Journal journal = Journal.open(
                Files.write(directory.resolve("seed"), completeJournal),
                recording,
                Settings.DEFAULT.withSeed(1),
                Duration.ZERO)) {
            assertFalse(journal.isReplaying());
        }
        FileTime before = Files.getLastModifiedTime(directory.resolve("a.dat"));
        Files.setLastModifiedTime(directory.resolve("a.dat"), FileTime.fromMillis(0));
        try (Journal journal = Journal.open(
                Files.write(directory.resolve("changed"), completeJournal),
                recording,
                Settings.DEFAULT,
                Duration.ZERO)) {
            assertFalse(journal.isReplaying());
        } finally {
            Files.setLastModifiedTime(directory.resolve("a.dat"), before);
        }
    }

    @Test
    void preservesUnrelatedFileAndCreatesNoneBeforeDelay() throws IOException {
        Path notes = Files.writeString(directory.resolve("notes"), "my notes");
        Journal.open(notes, recording, Settings.DEFAULT, Duration.ZERO).delete();
        assertEquals("my notes", Files.readString(notes));
        Journal.open(directory.resolve("short-run"), recording, Settings.DEFAULT, Duration.ofHours(1))
                .close();
        assertFalse(Files.exists(directory.resolve("short-run")));
    }
}
