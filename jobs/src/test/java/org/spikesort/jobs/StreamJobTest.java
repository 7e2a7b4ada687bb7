package org.spikesort.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.results.ResultTables;
import org.spikesort.sorter.Journal;
import org.spikesort.sorter.LiveSorter;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.SortModel;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

class StreamJobTest {
    private static final int TRAILING_BYTE_COUNT = 3;

    @TempDir
    Path directory;

    @Test
    void writesSameSpikesForAnyChunkSize() throws IOException {
        Simulation tetrode =
                new Simulation(Scenario.of(4).lasting(15).withCells(3).withSeed(11));
        SortModel model = Sorter.learn(tetrode, Settings.DEFAULT, Runner.threads(2), Progress.NONE, Journal.none())
                .model();
        float[] frames = new float[4 * (int) tetrode.samples()];
        tetrode.read(0, (int) tetrode.samples(), new int[] {0, 1, 2, 3}, frames, 0);
        ByteBuffer bytes =
                ByteBuffer.allocate(2 * frames.length + TRAILING_BYTE_COUNT).order(ByteOrder.LITTLE_ENDIAN);
        for (float value : frames) {
            bytes.putShort((short) Math.round(value));
        }

        Path csv = sortStream(model, bytes.array(), 1 << 20);

        assertTrue(Scorer.score(tetrode.truth(), ResultTables.readSpikes(csv), tetrode.rateHz())
                        .accuracy()
                > 0.9);
        assertEquals(-1, Files.mismatch(csv, sortStream(model, bytes.array(), 997)));
    }

    private Path sortStream(SortModel model, byte[] bytes, int chunkByteCount) throws IOException {
        Path csv = directory.resolve("stream" + chunkByteCount + ".csv");
        InputStream in = new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, Math.min(length, chunkByteCount));
            }
        };
        try (OutputStream out = Files.newOutputStream(csv)) {
            assertEquals(TRAILING_BYTE_COUNT, StreamJob.sort(model, LiveSorter.DEFAULT_LATENCY_MS, in, out));
        }
        return csv;
    }
}
