package org.spikesort.filters.noise;

import java.io.Serializable;
import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;

/**
 * Subtracts a robust mean over the channels of a large probe. Two steps refine the plain mean: the first clips each
 * channel's difference from it, and the second ignores large differences altogether. So a spike, which appears on few
 * channels, is neither cancelled nor copied to the others.
 *
 * @param noiseSds each channel's noise standard deviation before referencing
 * @param referencedSds the same after referencing; empty while they are being estimated, which skips the second step
 */
@SuppressWarnings("ArrayRecordComponent")
public record CommonReference(float[] noiseSds, float[] referencedSds, ReferenceParameters parameters)
        implements Serializable {
    private static final int BLOCK_LENGTH = 512;

    /**
     * Returns whether there are enough channels, and distant ones have correlated noise.
     *
     * @param nearest for each channel, all channels by increasing distance
     */
    public static boolean isBeneficial(NoiseEstimator noise, int[][] nearest, ReferenceParameters parameters) {
        int channelCount = nearest.length;
        if (channelCount < parameters.minChannelCount()) {
            return false;
        }
        int pairCount = parameters.minChannelCount();
        int distantRank = (int) (parameters.distantRankFraction() * channelCount);
        double meanCorrelation = 0;
        for (int k = 0; k < pairCount; k++) {
            int channel = k * channelCount / pairCount;
            meanCorrelation += noise.estimateCovariance(channel, nearest[channel][distantRank], 0) / pairCount;
        }
        return meanCorrelation > parameters.minCorrelation();
    }

    /** Subtracts the reference from {@code signal} in place. */
    public void apply(Signal signal) {
        int channelCount = signal.channelCount();
        float[] values = signal.values();
        float[] mean = new float[BLOCK_LENGTH];
        float[] clipped = new float[BLOCK_LENGTH];
        for (int t = 0; t < signal.length(); t += BLOCK_LENGTH) {
            int length = Math.min(BLOCK_LENGTH, signal.length() - t);
            Arrays.fill(mean, 0);
            Arrays.fill(clipped, 0);
            for (int c = 0; c < channelCount; c++) {
                Kernels.BEST.addScaled(mean, 0, length, values, signal.indexOf(c, t), 1f / channelCount);
            }
            for (int c = 0; c < channelCount; c++) {
                addClippedDifferences(
                        clipped, values, signal.indexOf(c, t), mean, length, parameters.clipSd() * noiseSds[c]);
            }
            Kernels.BEST.addScaled(mean, 0, length, clipped, 0, 1f / channelCount);
            Arrays.fill(clipped, 0);
            for (int c = 0; c < referencedSds.length; c++) {
                addInlierDifferences(
                        clipped, values, signal.indexOf(c, t), mean, length, parameters.inlierSd() * referencedSds[c]);
            }
            Kernels.BEST.addScaled(mean, 0, length, clipped, 0, parameters.inlierStepFactor() / channelCount);
            for (int c = 0; c < channelCount; c++) {
                Kernels.BEST.addScaled(values, signal.indexOf(c, t), length, mean, 0, -1);
            }
        }
    }

    /** Adds each difference up to {@code limit}; beyond it the term falls linearly, to zero at twice {@code limit}. */
    private static void addInlierDifferences(
            float[] sum, float[] values, int from, float[] centre, int length, float limit) {
        for (int t = 0; t < length; t++) {
            float difference = values[from + t] - centre[t];
            sum[t] += Math.abs(difference + limit)
                    - Math.abs(difference - limit)
                    - (Math.abs(difference + 2 * limit) - Math.abs(difference - 2 * limit)) / 2;
        }
    }

    private static void addClippedDifferences(
            float[] sum, float[] values, int from, float[] centre, int length, float limit) {
        for (int t = 0; t < length; t++) {
            float difference = values[from + t] - centre[t];
            sum[t] += (Math.abs(difference + limit) - Math.abs(difference - limit)) / 2;
        }
    }
}
