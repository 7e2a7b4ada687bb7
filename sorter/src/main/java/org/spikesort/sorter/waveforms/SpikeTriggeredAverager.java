package org.spikesort.sorter.waveforms;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.ScratchBuffer;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.spikes.SpikeTrain;

/** Averages the raw samples around the spikes of many trains. Spikes that are close in time are read together. */
final class SpikeTriggeredAverager implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The number of tasks. It is fixed, so that the order of summation does not depend on the runner. */
    private static final int TASK_COUNT = 8;

    /** Two spans are read together if fewer values than this separate them. */
    private static final int MAX_GAP_VALUES = 2048;

    private static final int READ_VALUES = 1 << 19;
    private static final int TRAIN_BITS = 20;
    private static final ScratchBuffer FRAMES = new ScratchBuffer();

    private final ChannelGroup group;
    private final int[][] channels;
    private final int length;
    /** The spans to average, in ascending order: the start sample in the high bits, the train index in the low bits. */
    private final long[] spans;

    /**
     * Selects up to {@code maxSpikeCount} evenly spaced spikes per train, with {@code radius} samples on either side.
     */
    SpikeTriggeredAverager(
            ChannelGroup group, List<SpikeTrain> trains, int[][] channels, int radius, int maxSpikeCount) {
        this.group = group;
        this.channels = channels;
        length = 2 * radius;
        int count = 0;
        for (SpikeTrain train : trains) {
            count += Math.min(maxSpikeCount, train.getSpikeCount());
        }
        long[] packedSpans = new long[count];
        count = 0;
        for (int trainIndex = 0; trainIndex < trains.size(); trainIndex++) {
            SpikeTrain train = trains.get(trainIndex);
            int selectedCount = Math.min(maxSpikeCount, train.getSpikeCount());
            for (int i = 0; i < selectedCount; i++) {
                long start =
                        train.getSample((int) ((2L * i + 1) * train.getSpikeCount() / (2L * selectedCount))) - radius;
                if (start >= 0 && start + length <= group.getSampleCount()) {
                    packedSpans[count++] = start << TRAIN_BITS | trainIndex;
                }
            }
        }
        spans = Arrays.copyOf(packedSpans, count);
        Arrays.sort(spans);
    }

    /** Returns the mean of each train, with its channels interleaved. */
    float[][] computeMeans(Runner runner) {
        float[][] sums = allocateSums();
        runner.run(TASK_COUNT, this::computePartialSums, partialSums -> {
            for (int i = 0; i < sums.length; i++) {
                Kernels.BEST.addScaled(sums[i], 0, sums[i].length, partialSums[i], 0, 1);
            }
        });
        float[][] means = new float[sums.length][];
        for (int i = 0; i < sums.length; i++) {
            means[i] = new float[sums[i].length - 1];
            Kernels.BEST.addScaled(means[i], 0, means[i].length, sums[i], 0, 1 / Math.max(1, sums[i][means[i].length]));
        }
        return means;
    }

    /** Allocates an accumulator for each train. Its last entry counts the terms of the sum. */
    private float[][] allocateSums() {
        float[][] sums = new float[channels.length][];
        Arrays.setAll(sums, i -> new float[length * channels[i].length + 1]);
        return sums;
    }

    private float[][] computePartialSums(int taskIndex) {
        float[][] sums = allocateSums();
        float[] snippet = new float[sums.length == 0 ? 0 : sums[0].length];
        int end = (int) ((taskIndex + 1L) * spans.length / TASK_COUNT);
        for (int first = (int) ((long) taskIndex * spans.length / TASK_COUNT), last; first < end; first = last + 1) {
            long start = spans[first] >> TRAIN_BITS;
            last = first;
            while (last + 1 < end
                    && (spans[last + 1] >> TRAIN_BITS) - (spans[last] >> TRAIN_BITS)
                            < length + MAX_GAP_VALUES / group.getChannelCount()
                    && (spans[last + 1] >> TRAIN_BITS) - start < READ_VALUES / group.getChannelCount()) {
                last++;
            }
            int count = (int) ((spans[last] >> TRAIN_BITS) - start) + length;
            float[] frames = FRAMES.get(count * group.getChannelCount());
            group.read(start, count, frames);
            for (int i = first; i <= last; i++) {
                int train = (int) (spans[i] & ((1 << TRAIN_BITS) - 1));
                copySnippet(
                        frames,
                        (int) ((spans[i] >> TRAIN_BITS) - start) * group.getChannelCount(),
                        channels[train],
                        snippet);
                if (Float.isFinite(Kernels.BEST.dot(snippet, 0, snippet, 0, snippet.length))) {
                    Kernels.BEST.addScaled(sums[train], 0, snippet.length, snippet, 0, 1);
                }
            }
        }
        return sums;
    }

    private void copySnippet(float[] frames, int from, int[] requestedChannels, float[] out) {
        int width = group.getChannelCount();
        if (requestedChannels.length == width) {
            System.arraycopy(frames, from, out, 0, length * width);
        } else {
            for (int t = 0, offset = 0; t < length; t++) {
                for (int channel : requestedChannels) {
                    out[offset++] = frames[from + t * width + channel];
                }
            }
        }
        out[out.length - 1] = 1;
    }
}
