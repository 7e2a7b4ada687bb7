package org.spikesort.compute.statistics;

import java.util.Arrays;
import org.apache.commons.math3.stat.StatUtils;

/** Medians and quantiles. The two medians differ only for an even number of values. */
public final class Quantiles {
    private Quantiles() {}

    /**
     * Returns the middle value, or the mean of the two middle values; NaN if {@code values} is empty. Does not modify
     * {@code values}.
     */
    public static double computeMedian(double[] values) {
        return StatUtils.percentile(values, 50);
    }

    /**
     * Returns the order statistic of rank {@code round(fraction * (n - 1))}, without interpolation; 0 if {@code values}
     * is empty. A {@code fraction} of 0.5 gives the upper median. Sorts {@code values} in place.
     */
    public static double selectQuantile(double[] values, double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("fraction must be in [0, 1], got " + fraction);
        }
        Arrays.sort(values);
        return values.length == 0 ? 0 : values[(int) Math.round(fraction * (values.length - 1))];
    }

    /**
     * Returns the order statistic of rank {@code n / 2}; 0 if {@code values} is empty. Sorts {@code values} in place.
     */
    public static double selectUpperMedian(double[] values) {
        return selectQuantile(values, 0.5);
    }

    /**
     * Returns the order statistic of rank {@code n / 2} by quickselect, in linear expected time; 0 if {@code values} is
     * empty. Reorders {@code values} in place.
     */
    public static float selectUpperMedian(float[] values) {
        int middle = values.length / 2;
        for (int low = 0, high = values.length - 1; low < high; ) {
            float pivot = values[middle];
            int i = low;
            int j = high;
            while (i <= j) {
                while (values[i] < pivot) {
                    i++;
                }
                while (values[j] > pivot) {
                    j--;
                }
                if (i <= j) {
                    float swapped = values[i];
                    values[i++] = values[j];
                    values[j--] = swapped;
                }
            }
            low = j < middle ? i : low;
            high = i > middle ? j : high;
        }
        return values.length == 0 ? 0 : values[middle];
    }
}
