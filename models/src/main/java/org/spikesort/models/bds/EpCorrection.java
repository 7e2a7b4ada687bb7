package org.spikesort.models.bds;

import org.apache.commons.math3.util.FastMath;
import org.spikesort.models.bds.Kalman.Corrected;
import org.spikesort.models.bds.SmallMatrixOps.Inverse;

/**
 * The information from later observations about a kept history's state: the ratio of its smoothed to its filtered
 * density. Multiplying each merged branch by that ratio undoes the merge, as in expectation propagation. Later
 * observations thereby inform earlier switches, and each switch gets its own conditional state, which learning A
 * requires.
 */
final class EpCorrection {
    /**
     * A ratio of Gaussians can be unbounded. If it raises the trace of a branch's covariance, in units of its filtered
     * covariance, by more than this, the branch gets the merged smoothed state instead.
     */
    private static final double MAX_VARIANCE_INFLATION = 4;

    /** A branch's smoothed state, and the log of the factor on its weight. */
    record SmoothedBranch(Gaussian state, double logFactor) {}

    private final Gaussian smoothed;
    private final double[] filteredMean;
    private final double[] precision;
    private final double[] information;
    private final double logMass;

    EpCorrection(Gaussian filtered, Inverse filteredInverse, Gaussian smoothed) {
        this.smoothed = smoothed;
        filteredMean = filtered.mean();
        Inverse inverse = SmallMatrixOps.invert(smoothed.covariance(), filteredMean.length);
        double[] offset = SmallMatrixOps.sumScaled(smoothed.mean(), -1, filteredMean);
        precision = SmallMatrixOps.sumScaled(inverse.matrix(), -1, filteredInverse.matrix());
        information = SmallMatrixOps.multiplyVector(inverse.matrix(), offset);
        logMass = 0.5
                * (SmallMatrixOps.dot(offset, information)
                        + inverse.logDeterminant()
                        - filteredInverse.logDeterminant());
    }

    SmoothedBranch correctBranch(Corrected branch) {
        int size = filteredMean.length;
        Inverse product = SmallMatrixOps.tryInvert(SmallMatrixOps.sumScaled(branch.precision(), 1, precision), size);
        if (product == null
                || SmallMatrixOps.dot(branch.precision(), product.matrix()) > size + MAX_VARIANCE_INFLATION) {
            return new SmoothedBranch(smoothed, 0);
        }
        double[] offset = SmallMatrixOps.sumScaled(branch.state().mean(), -1, filteredMean);
        double[] branchInformation = SmallMatrixOps.multiplyVector(branch.precision(), offset);
        double[] totalInformation = SmallMatrixOps.sumScaled(branchInformation, 1, information);
        double[] meanShift = SmallMatrixOps.multiplyVector(product.matrix(), totalInformation);
        double exponent =
                SmallMatrixOps.dot(totalInformation, meanShift) - SmallMatrixOps.dot(branchInformation, offset);
        return new SmoothedBranch(
                new Gaussian(SmallMatrixOps.sumScaled(filteredMean, 1, meanShift), product.matrix()),
                0.5 * (exponent - product.logDeterminant() - branch.logDeterminant()) - logMass);
    }

    /** Distributes {@code weight} over {@code branches}, whose filtered weights start at {@code filtered[first]}. */
    static double[] distributeWeight(double weight, SmoothedBranch[] branches, double[] filtered, int first) {
        double best = Double.NEGATIVE_INFINITY;
        for (SmoothedBranch branch : branches) {
            best = Math.max(best, branch.logFactor);
        }
        double[] branchWeights = new double[branches.length];
        double sum = 0;
        for (int i = 0; i < branchWeights.length; i++) {
            branchWeights[i] = filtered[first + i] * FastMath.exp(branches[i].logFactor - best);
            sum += branchWeights[i];
        }
        return SmallMatrixOps.multiplyScalar(branchWeights, weight / sum);
    }
}
