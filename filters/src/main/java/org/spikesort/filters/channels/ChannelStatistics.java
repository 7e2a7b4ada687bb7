package org.spikesort.filters.channels;

import java.util.Arrays;
import org.spikesort.compute.statistics.Quantiles;

/**
 * Statistics of one unfiltered channel. Amplitudes are in the recording's counts.
 *
 * @param baseline the median of the chunk means
 * @param noiseSd the standard deviation in the spike band, estimated from second differences
 * @param lfpSd the median standard deviation of the millisecond means within a chunk: the local field potential (LFP)
 *     or the membrane potential
 * @param hasLfp whether the LFP ratio exceeds {@link StatisticsParameters#minLfpRatio}
 * @param baselineRange the difference between the maximum and the minimum chunk mean
 * @param valueRange the difference between the maximum and the minimum value
 * @param clippedFraction the fraction of values that equal the maximum or the minimum
 * @param missingFraction the fraction of values that are not finite
 * @param lfpSigns for each chunk, one bit for each millisecond, set if its mean exceeds that of the chunk
 */
public record ChannelStatistics(
        double baseline,
        double noiseSd,
        double lfpSd,
        boolean hasLfp,
        double baselineRange,
        double valueRange,
        double clippedFraction,
        double missingFraction,
        long[] lfpSigns) {
    /** Converts the mean magnitude of the second difference of white noise to the noise's standard deviation. */
    private static final double DIFFERENCE_TO_SD = Math.sqrt(Math.PI / 2 / 1.5);

    public static ChannelStatistics computeStatistics(ChannelChunks chunks, StatisticsParameters parameters) {
        float[] values = chunks.values();
        int length = chunks.chunkLength();
        double[] chunkMeans = new double[chunks.getChunkCount()];
        double[] chunkNoises = new double[chunkMeans.length];
        double[] lfpVariances = new double[chunkMeans.length];
        long[] signs = new long[chunkMeans.length];
        int blockLength = Math.min(length, chunks.blockLength());
        double[] means = new double[length / blockLength];
        float[] extremes = {Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY};
        int lag = Math.max(1, (int) (parameters.noiseLagMs() * blockLength));
        int stride = Math.max(1, lag / parameters.differencesPerLagCount());
        int nonConstantCount = 0;
        for (int chunk = 0; chunk < chunkMeans.length; chunk++) {
            for (int b = 0; b < means.length; b++) {
                means[b] = computeMean(values, chunk * length + b * blockLength, blockLength, extremes);
                chunkMeans[chunk] += means[b] / means.length;
            }
            for (int b = 0; b < means.length; b++) {
                double offset = means[b] - chunkMeans[chunk];
                lfpVariances[chunk] += offset * offset / means.length;
                signs[chunk] |= offset > 0 ? 1L << b : 0;
            }
            // Constant chunks are padding, and are left out of the noise estimate.
            chunkNoises[nonConstantCount] = computeMeanSecondDifference(values, chunk * length, length, lag, stride);
            nonConstantCount += chunkNoises[nonConstantCount] > 0 ? 1 : 0;
        }
        double noiseSd = DIFFERENCE_TO_SD
                * Quantiles.selectQuantile(Arrays.copyOf(chunkNoises, nonConstantCount), parameters.noiseQuantile());
        double lfpSd = Math.sqrt(Quantiles.selectUpperMedian(lfpVariances));
        double count = Math.max(1, values.length);
        return new ChannelStatistics(
                Quantiles.selectUpperMedian(chunkMeans),
                noiseSd,
                lfpSd,
                noiseSd > 0 && lfpSd / noiseSd > parameters.minLfpRatio(),
                Quantiles.selectQuantile(chunkMeans, 1) - Quantiles.selectQuantile(chunkMeans, 0),
                Math.max(0, (double) extremes[1] - extremes[0]),
                countEqualToEither(values, extremes[0], extremes[1]) / count,
                chunks.missingCount() / count,
                signs);
    }

    /** Returns {@code lfpSd / noiseSd}: below 1 after a high-pass filter, and 3 to 30 in a wide-band recording. */
    double computeLfpRatio() {
        return noiseSd > 0 ? lfpSd / noiseSd : 0;
    }

    /** Estimates the correlation of two LFPs from their signs, which is robust to artefacts and steps. */
    double estimateLfpCorrelation(ChannelStatistics other) {
        int mismatchCount = 0;
        for (int chunk = 0; chunk < lfpSigns.length; chunk++) {
            mismatchCount += Long.bitCount(lfpSigns[chunk] ^ other.lfpSigns[chunk]);
        }
        return Math.cos(Math.PI * mismatchCount / ((double) lfpSigns.length * ChunkSampler.BLOCKS_PER_CHUNK));
    }

    /** Returns the mean of a block, and updates the minimum and maximum in {@code extremes}. */
    private static double computeMean(float[] values, int from, int length, float[] extremes) {
        double sum = 0;
        float min = extremes[0];
        float max = extremes[1];
        for (int t = from; t < from + length; t++) {
            float value = values[t];
            sum += value;
            min = value < min ? value : min;
            max = value > max ? value : max;
        }
        extremes[0] = min;
        extremes[1] = max;
        return sum / length;
    }

    /** Returns the mean magnitude of {@code x[t] - (x[t - lag] + x[t + lag]) / 2} at every {@code stride}th sample. */
    private static double computeMeanSecondDifference(float[] values, int from, int length, int lag, int stride) {
        double sum = 0;
        int count = 0;
        for (int t = from + lag; t < from + length - lag; t += stride) {
            sum += Math.abs(values[t] - 0.5f * (values[t - lag] + values[t + lag]));
            count++;
        }
        return count == 0 ? 0 : sum / count;
    }

    private static int countEqualToEither(float[] values, float first, float second) {
        int count = 0;
        for (float value : values) {
            if (value == first || value == second) {
                count++;
            }
        }
        return count;
    }
}
