package org.spikesort.benchmarks;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;

/**
 * Prints the minimum CPU seconds to open a recording, to read all of it in counts, and to read it in microvolts.
 * {@code reading.py} calls it.
 */
public final class ReadRate {
    private static final int ROUND_COUNT = 5;

    private ReadRate() {}

    /** Takes the recording's path, its sample rate in Hz and the frame count of a tile. */
    public static void main(String[] args) {
        ReadOptions options = new ReadOptions().rateHz(Double.valueOf(args[1])).anyBand(true);
        long[] minNanos = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
        for (int round = 0; round < 2 * ROUND_COUNT; round++) {
            long before = getCpuNanos();
            Recording recording = Recordings.open(Path.of(args[0]), options);
            long opened = getCpuNanos();
            readRecording(recording, Integer.parseInt(args[2]), round % 2 == 1);
            minNanos[1 + round % 2] = Math.min(minNanos[1 + round % 2], getCpuNanos() - opened);
            minNanos[0] = Math.min(minNanos[0], opened - before);
        }
        System.out.println(minNanos[0] * 1e-9 + " " + minNanos[1] * 1e-9 + " " + minNanos[2] * 1e-9);
    }

    private static long getCpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private static void readRecording(Recording recording, int tileFrameCount, boolean scaled) {
        int[] channels = recording.probe().channels();
        float[] values = new float[tileFrameCount * channels.length];
        for (long start = 0; start < recording.samples(); start += tileFrameCount) {
            recording.read(start, (int) Math.min(tileFrameCount, recording.samples() - start), channels, values, 0);
            if (scaled) {
                scaleValues(values, (float) recording.uvPerCount().orElse(0.195));
            }
        }
    }

    private static void scaleValues(float[] values, float gain) {
        for (int i = 0; i < values.length; i++) {
            values[i] *= gain;
        }
    }
}
