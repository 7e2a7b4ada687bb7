package org.spikesort.filters.noise;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.filters.linear.SpatiotemporalFilter;

/**
 * Fits a {@link SpatiotemporalFilter} that whitens noise within the pass band: for each channel, the central row of the
 * inverse square root of the covariance over its nearest channels and lags. A ridge limits the gain in the stop band.
 */
public final class Whitening {
    private Whitening() {}

    /**
     * Returns the filter over each channel's {@code neighbourCount} nearest channels and the lags up to {@code maxLag}.
     *
     * @param nearest for each channel, all channels by increasing distance, itself first
     * @param ridge added to the diagonal, as a fraction of each channel's variance
     */
    public static SpatiotemporalFilter fitFilter(
            NoiseEstimator noise, int[][] nearest, int neighbourCount, int maxLag, double ridge) {
        int lagCount = 2 * maxLag + 1;
        Map<Integer, double[]> covariances = new HashMap<>();
        List<SpatiotemporalFilter.Row> rows = new ArrayList<>();
        for (int[] order : nearest) {
            int[] channels = Arrays.copyOf(order, Math.min(neighbourCount, order.length));
            float[][] matrix = new float[channels.length * lagCount][channels.length * lagCount];
            for (int a = 0; a < channels.length; a++) {
                for (int b = 0; b < channels.length; b++) {
                    int first = lagCount == 1 ? Math.min(channels[a], channels[b]) : channels[a];
                    int second = channels[a] + channels[b] - first;
                    double[] covariancesByLag = covariances.computeIfAbsent(
                            first * nearest.length + second,
                            pair -> estimateCovariancesByLag(noise, first, second, lagCount));
                    for (int i = 0; i < lagCount; i++) {
                        for (int j = i; j < lagCount; j++) {
                            matrix[a * lagCount + i][b * lagCount + j] = (float) covariancesByLag[j - i];
                            matrix[b * lagCount + j][a * lagCount + i] = (float) covariancesByLag[j - i];
                        }
                    }
                }
            }
            float[] weights = MatrixInverseSqrt.computeRow(matrix, maxLag, ridge);
            for (int k = 0; k < weights.length; k++) {
                float noiseSd = noise.getNoiseSds()[channels[k / lagCount]];
                weights[k] = noiseSd > 0 ? weights[k] / noiseSd : 0;
            }
            rows.add(new SpatiotemporalFilter.Row(channels, maxLag, weights));
        }
        return new SpatiotemporalFilter(List.copyOf(rows));
    }

    private static double[] estimateCovariancesByLag(NoiseEstimator noise, int channel, int other, int lagCount) {
        double[] values = new double[lagCount];
        for (int lag = 0; lag < lagCount; lag++) {
            values[lag] = noise.estimateCovariance(channel, other, lag);
        }
        return values;
    }
}
