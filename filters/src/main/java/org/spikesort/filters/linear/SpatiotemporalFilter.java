package org.spikesort.filters.linear;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.compute.signal.Sinc;

/** A sparse multichannel FIR filter: each output channel is a weighted sum of a few input channels at a few lags. */
public record SpatiotemporalFilter(List<Row> rows) implements Serializable {
    private static final int BLOCK_LENGTH = 2048;

    /**
     * The filter of one output channel.
     *
     * @param channels the input channels
     * @param maxLag the maximum absolute lag, in samples
     * @param weights for each of {@code channels}, the weights of the lags from {@code -maxLag} to {@code maxLag}
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Row(int[] channels, int maxLag, float[] weights) implements Serializable {}

    /**
     * Returns the filter that compensates each channel's sampling delay, or empty if all delays are equal.
     *
     * @param delays each channel's delay, as a fraction of a sample
     */
    public static Optional<SpatiotemporalFilter> createAlignmentFilter(double[] delays) {
        List<Row> rows = new ArrayList<>();
        boolean delaysDiffer = false;
        for (int c = 0; c < delays.length; c++) {
            float[] weights = new float[2 * Sinc.RADIUS + 1];
            for (int k = 0; k < weights.length; k++) {
                weights[k] = Sinc.computeWeight(k - Sinc.RADIUS + delays[c]);
            }
            rows.add(new Row(new int[] {c}, Sinc.RADIUS, weights));
            delaysDiffer |= delays[c] != delays[0];
        }
        return delaysDiffer ? Optional.of(new SpatiotemporalFilter(rows)) : Optional.empty();
    }

    /** Returns two arrays for each row: its channels, then its weights. */
    public float[][] toArray() {
        float[][] array = new float[2 * rows.size()][];
        for (int c = 0; c < rows.size(); c++) {
            int[] channels = rows.get(c).channels();
            array[2 * c] = new float[channels.length];
            for (int n = 0; n < channels.length; n++) {
                array[2 * c][n] = channels[n];
            }
            array[2 * c + 1] = rows.get(c).weights();
        }
        return array;
    }

    /** Returns the filter that {@link #toArray} encoded as {@code array}. */
    public static SpatiotemporalFilter of(float[][] array) {
        List<Row> rows = new ArrayList<>();
        for (int c = 0; c < array.length; c += 2) {
            float[] encodedChannels = array[c];
            int[] channels = new int[encodedChannels.length];
            Arrays.setAll(channels, n -> (int) encodedChannels[n]);
            rows.add(new Row(channels, array[c + 1].length / channels.length / 2, array[c + 1]));
        }
        return new SpatiotemporalFilter(rows);
    }

    /** Returns this filter with all weights multiplied by {@code factor}. */
    public SpatiotemporalFilter scaleWeights(float factor) {
        List<Row> scaled = new ArrayList<>();
        for (Row row : rows) {
            float[] weights = new float[row.weights().length];
            Kernels.BEST.addScaled(weights, 0, weights.length, row.weights(), 0, factor);
            scaled.add(new Row(row.channels(), row.maxLag(), weights));
        }
        return new SpatiotemporalFilter(scaled);
    }

    /**
     * Filters {@code in} into {@code out}, of the same shape. Samples within a row's maximum lag of an end are zero.
     */
    public void apply(Signal in, Signal out) {
        for (int c = 0; c < rows.size(); c++) {
            Row row = rows.get(c);
            int lagCount = 2 * row.maxLag() + 1;
            int[] offsets = new int[row.weights().length];
            for (int k = 0; k < offsets.length; k++) {
                offsets[k] = in.indexOf(row.channels()[k / lagCount], k % lagCount);
            }
            Arrays.fill(out.values(), out.indexOf(c, 0), out.indexOf(c + 1, 0), 0);
            int count = in.length() - lagCount + 1;
            for (int t = 0; t < count; t += BLOCK_LENGTH) {
                int outOffset = out.indexOf(c, t + row.maxLag());
                int length = Math.min(BLOCK_LENGTH, count - t);
                Kernels.BEST.combineRows(
                        out.values(), outOffset, length, in.values(), t, offsets, row.weights(), 0, offsets.length);
            }
        }
    }
}
