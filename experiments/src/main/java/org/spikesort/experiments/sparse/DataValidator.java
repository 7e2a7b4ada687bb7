package org.spikesort.experiments.sparse;

import static org.spikesort.experiments.Preconditions.require;

import java.util.Arrays;
import org.spikesort.io.BadInputException;
import org.spikesort.models.sparse.DataMatrices;

/** Validates data points for a sparse model. */
final class DataValidator {
    private static final double MAX_MAGNITUDE = 1e12;

    private DataValidator() {}

    /** Rejects rows of unequal length, and values outside the domain of {@code type}. */
    static void requireValidValues(ModelType type, float[][] points) {
        for (int row = 0; row < points.length; row++) {
            require(points[row].length == points[0].length, "The data's rows differ in length.");
            for (int column = 0; column < points[row].length; column++) {
                float value = points[row][column];
                if (Math.abs(value) > MAX_MAGNITUDE) {
                    throw createValueError(value, row, column, "the limit is 1e12 in magnitude. Rescale it.");
                } else if (type == ModelType.NMF && value < 0) {
                    throw createValueError(
                            value, row, column, "nmf takes no negative data. Use dsc, or set such values to 0.");
                } else if (type == ModelType.NOISY_OR && value != 0 && value != 1 && !Float.isNaN(value)) {
                    throw createValueError(
                            value, row, column, "noisy-or takes only 0 and 1. Threshold it, or use mca.");
                }
            }
        }
    }

    /**
     * Rejects data with a column that is missing in every row, with only identical rows, or with a peak below 1e-12.
     */
    static void requireVariation(float[][] points) {
        boolean varies = false;
        for (int column = 0; column < points[0].length; column++) {
            int d = column;
            float first = Arrays.stream(points)
                    .filter(point -> !Float.isNaN(point[d]))
                    .findFirst()
                    .orElseThrow(() -> new BadInputException("Column " + d + " (from 0) of the data is missing in"
                            + " every row, so nothing can be learned about it. Remove that column."))[d];
            varies = varies || Arrays.stream(points).anyMatch(point -> Math.abs(point[d] - first) > 0);
        }
        require(
                varies,
                "The data has no two rows that differ, so there is nothing to learn. A row must be one data point.");
        double peak = DataMatrices.findMaxAbs(points);
        require(
                peak >= 1 / MAX_MAGNITUDE,
                "The data's largest value is " + (float) peak + ", but it must be at least 1e-12. Rescale it.");
    }

    static long countMissing(float[][] points) {
        int[] observedIndices = new int[points[0].length];
        return Arrays.stream(points)
                .mapToLong(point -> point.length - DataMatrices.listObservedIndices(point, observedIndices))
                .sum();
    }

    private static BadInputException createValueError(float value, int row, int column, String reason) {
        return new BadInputException(
                "The data holds " + value + " in row " + row + ", column " + column + " (from 0), but " + reason);
    }
}
