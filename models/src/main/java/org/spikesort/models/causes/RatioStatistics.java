package org.spikesort.models.causes;

import java.io.Serializable;
import org.spikesort.models.linear.Regression;

/** The sufficient statistics of an M-step that sets each value of each element to a quotient. */
public record RatioStatistics(double[][] numerators, double[][] denominators) implements Serializable {
    /** A value whose denominator does not exceed this is not updated. */
    private static final double MIN_DENOMINATOR = 1e-6;

    /** Creates statistics that are all zero. */
    public RatioStatistics(int rows, int columns) {
        this(new double[rows][columns], new double[rows][columns]);
    }

    /** Adds {@code other} to these statistics in place, and returns them. */
    public RatioStatistics merge(RatioStatistics other) {
        for (int row = 0; row < numerators.length; row++) {
            Regression.addScaled(numerators[row], other.numerators[row], 1);
            Regression.addScaled(denominators[row], other.denominators[row], 1);
        }
        return this;
    }

    /** Returns the new values of {@code row}, keeping those of {@code old} where the denominator is negligible. */
    public float[] computeQuotients(int row, float[] old) {
        float[] values = old.clone();
        for (int d = 0; d < values.length; d++) {
            if (denominators[row][d] > MIN_DENOMINATOR) {
                values[d] = (float) (numerators[row][d] / denominators[row][d]);
            }
        }
        return values;
    }
}
