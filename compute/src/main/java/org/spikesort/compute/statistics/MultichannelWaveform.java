package org.spikesort.compute.statistics;

import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;

/** A waveform on a subset of the channels, and zero on the others. Its norm is cached for pairwise comparisons. */
public final class MultichannelWaveform {
    /** The waveform that is zero on every channel. */
    public static final MultichannelWaveform ZERO = new MultichannelWaveform(new int[0], new float[0][]);

    private final int[] channels;
    private final float[][] samples;
    private final double norm;

    /**
     * Wraps the arrays without copying them.
     *
     * @param channels ascending channel indices
     * @param samples one row for each of {@code channels}; waveforms that are compared have rows of equal length
     */
    public MultichannelWaveform(int[] channels, float[][] samples) {
        this.channels = channels;
        this.samples = samples;
        this.norm = Math.sqrt(dot(channels, samples, channels, samples));
    }

    /** Returns the Euclidean norm over all channels and samples. */
    public double getNorm() {
        return norm;
    }

    /** Returns the inner product over the common channels, divided by both norms; 0 if either norm is 0. */
    public double computeCosineSimilarity(MultichannelWaveform other) {
        double scale = norm * other.norm;
        return scale > 0 ? dot(channels, samples, other.channels, other.samples) / scale : 0;
    }

    private static double dot(int[] channelsA, float[][] a, int[] channelsB, float[][] b) {
        double sum = 0;
        for (int rowA = 0; rowA < channelsA.length; rowA++) {
            int rowB = Arrays.binarySearch(channelsB, channelsA[rowA]);
            if (rowB >= 0) {
                sum += Kernels.BEST.dot(a[rowA], 0, b[rowB], 0, a[rowA].length);
            }
        }
        return sum;
    }
}
