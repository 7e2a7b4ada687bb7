package org.spikesort.models.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.models.em.Batches;

/** Utilities for data with one row per point, in which NaN is a missing value. */
public final class DataMatrices {
    /** Scores are floats, which cannot resolve states if sigma is below this fraction of the data's RMS. */
    private static final double MIN_RELATIVE_SIGMA = 1e-3;

    private static final int MIN_BATCH_SIZE = 500;

    /** The mean of each column, and the pooled standard deviation around those means. */
    public record ColumnMoments(double[] means, double standardDeviation) {}

    private DataMatrices() {}

    /**
     * Distributes points round-robin over batches, so that all have the same distribution, as trimming requires. Each
     * batch is large enough to amortise the merge of its statistics.
     */
    public static Batches<float[][]> splitIntoBatches(float[][] points, int atoms) {
        int count = Math.max(1, points.length / Math.max(MIN_BATCH_SIZE, atoms * atoms / 1000));
        List<float[][]> batches = new ArrayList<>();
        for (int first = 0; first < count; first++) {
            batches.add(IntStream.iterate(first, n -> n < points.length, n -> n + count)
                    .mapToObj(n -> points[n])
                    .toArray(float[][]::new));
        }
        return Batches.of(batches);
    }

    /** Returns at most {@code count} evenly spaced points. */
    public static float[][] subsampleEvenly(float[][] points, int count) {
        int kept = Math.min(count, points.length);
        return IntStream.range(0, kept)
                .mapToObj(n -> points[(int) ((long) n * points.length / kept)])
                .toArray(float[][]::new);
    }

    /** Computes the means and the pooled standard deviation, treating columns that are {@code period} apart as one. */
    public static ColumnMoments computeMoments(float[][] points, int period) {
        double[] means = new double[period];
        double[] counts = new double[period];
        double squares = 0;
        double count = 0;
        for (float[] point : points) {
            for (int d = 0; d < point.length; d++) {
                if (!Float.isNaN(point[d])) {
                    double delta = point[d] - means[d % period];
                    means[d % period] += delta / ++counts[d % period];
                    squares += delta * (point[d] - means[d % period]);
                    count++;
                }
            }
        }
        double standardDeviation = Math.sqrt(squares / count);
        if (!(standardDeviation > 0 && Double.isFinite(standardDeviation))) {
            throw new IllegalArgumentException(
                    "the points must be finite, and not all the same: their standard deviation is "
                            + standardDeviation);
        }
        return new ColumnMoments(means, standardDeviation);
    }

    /** Returns the sum of squares of the observed values. */
    public static double computeEnergy(float[] point) {
        double sum = 0;
        for (float value : point) {
            sum += Float.isNaN(value) ? 0 : (double) value * value;
        }
        return sum;
    }

    /** Returns the maximum absolute observed value, or 0 if there is none. */
    public static double findMaxAbs(float[] point) {
        float peak = 0;
        for (float value : point) {
            peak = Math.abs(value) > peak ? Math.abs(value) : peak;
        }
        return peak;
    }

    /** Returns the maximum absolute observed value over all points. */
    public static double findMaxAbs(float[][] points) {
        return Arrays.stream(points).mapToDouble(DataMatrices::findMaxAbs).max().orElse(0);
    }

    /** The mean over all values of the squared difference between two arrays of one shape. */
    public static double computeMeanSquaredError(float[][] a, float[][] b) {
        double sum = 0;
        for (int row = 0; row < a.length; row++) {
            for (int i = 0; i < a[row].length; i++) {
                sum += Math.pow(a[row][i] - b[row][i], 2);
            }
        }
        return sum / a.length / a[0].length;
    }

    /** Writes the indices of the observed values of {@code point} to {@code indices}, and returns their number. */
    public static int listObservedIndices(float[] point, int[] indices) {
        int count = 0;
        for (int d = 0; d < point.length; d++) {
            if (!Float.isNaN(point[d])) {
                indices[count++] = d;
            }
        }
        return count;
    }

    /** The log density of {@code count} values under white noise, given the sum of their squares. */
    public static double computeNoiseLogDensity(double energy, long count, double sigma) {
        return -0.5 * (count * StrictMath.log(2 * Math.PI * sigma * sigma) + energy / (sigma * sigma));
    }

    /**
     * Returns the maximum-likelihood noise standard deviation for the squared {@code error} of {@code count} values, or
     * {@code previousSigma} if {@code energy} is zero.
     */
    public static double estimateSigma(double error, double energy, long count, double previousSigma) {
        double floored = Math.max(error, MIN_RELATIVE_SIGMA * MIN_RELATIVE_SIGMA * energy);
        return energy > 0 ? Math.sqrt(floored / count) : previousSigma;
    }
}
