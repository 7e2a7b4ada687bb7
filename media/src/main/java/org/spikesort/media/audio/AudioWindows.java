package org.spikesort.media.audio;

import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.PosteriorSummary;
import org.spikesort.models.sparse.SparseEncoder;
import org.spikesort.models.sparse.SparseModel;

/** The windows of a signal: {@code length} values each, {@code hop} apart. The last may be zero-padded. */
public record AudioWindows(float[] signal, int length, int hop) {
    private static final int WINDOWS_PER_TASK = 256;

    /** Returns the number of windows, which is at least 1. */
    public int getWindowCount() {
        return 1 + Math.max(0, signal.length - length + hop - 1) / hop;
    }

    /** Returns a copy of the window with index {@code window}. */
    public float[] getWindow(int window) {
        return Arrays.copyOfRange(signal, window * hop, window * hop + length);
    }

    /** Returns the windows of all {@code signals}, evenly subsampled to at most {@code maxCount}. */
    public static float[][] sampleWindows(List<AudioWindows> signals, int maxCount) {
        long total = signals.stream().mapToLong(AudioWindows::getWindowCount).sum();
        float[][] points = new float[(int) Math.min(maxCount, total)][];
        long precedingCount = 0;
        for (int n = 0, signalIndex = 0; n < points.length; n++) {
            long windowIndex = n * total / points.length;
            while (windowIndex >= precedingCount + signals.get(signalIndex).getWindowCount()) {
                precedingCount += signals.get(signalIndex++).getWindowCount();
            }
            points[n] = signals.get(signalIndex).getWindow((int) (windowIndex - precedingCount));
        }
        return points;
    }

    /**
     * Passes each window's posterior and index to {@code consumer}, in order, and returns the model's reconstruction of
     * the signal. Overlapping windows are averaged with triangular weights.
     */
    public float[] encode(
            SparseModel model,
            Truncation truncation,
            ObjIntConsumer<PosteriorSummary> consumer,
            Runner runner,
            Progress progress) {
        float[] reconstruction = new float[signal.length];
        float[] weights = new float[signal.length];
        int[] next = {0};
        runner.run(
                Math.ceilDiv(getWindowCount(), WINDOWS_PER_TASK),
                task -> {
                    SparseEncoder encoder = model.coder(truncation);
                    return IntStream.range(
                                    task * WINDOWS_PER_TASK, Math.min(getWindowCount(), (task + 1) * WINDOWS_PER_TASK))
                            .mapToObj(window -> encoder.encode(getWindow(window)))
                            .toList();
                },
                codes -> {
                    for (PosteriorSummary code : codes) {
                        for (int i = 0, position = next[0] * hop;
                                i < length && position < signal.length;
                                i++, position++) {
                            int weight = Math.min(i + 1, length - i);
                            reconstruction[position] += weight * code.reconstruction()[i];
                            weights[position] += weight;
                        }
                        consumer.accept(code, next[0]++);
                    }
                    progress.update("Encoding", next[0], getWindowCount());
                });
        for (int i = 0; i < reconstruction.length; i++) {
            reconstruction[i] /= weights[i];
        }
        return reconstruction;
    }
}
