package org.spikesort.models.bds;

import java.io.Serializable;

/** A normal distribution, with its covariance in row-major order. */
public record Gaussian(double[] mean, double[] covariance) implements Serializable {
    /** Adds {@code weight} times the expectation of {@code z z'}. */
    void addSecondMoment(double[] out, double weight) {
        SmallMatrixOps.add(out, weight, covariance);
        SmallMatrixOps.addOuter(out, weight, mean, mean);
    }
}
