package org.spikesort.media.image;

import org.apache.commons.math3.distribution.NormalDistribution;

/** Moments of pixel values with Gaussian noise that were clipped to [0, 1] when stored. */
final class CensoredGaussian {
    private static final NormalDistribution NORMAL = new NormalDistribution(null, 0, 1);
    /** Beyond this many standard deviations, the tail's mean excess is approximated by {@code 1 / threshold}. */
    private static final double TAIL_LIMIT_STD = 6;

    private CensoredGaussian() {}

    /**
     * Returns the expected value of the pixel {@code stored} before clipping, given its noise-free value {@code clean}.
     */
    static float estimateUnclipped(float stored, double clean, double sigma) {
        if (stored == 0) {
            return (float) (-sigma * computeMeanExcess(clean / sigma));
        }
        return stored == 1 ? (float) (1 + sigma * computeMeanExcess((1 - clean) / sigma)) : stored;
    }

    /** Returns {@code E[z - threshold | z > threshold]} for a standard normal z. */
    private static double computeMeanExcess(double threshold) {
        return threshold > TAIL_LIMIT_STD
                ? 1 / threshold
                : NORMAL.density(threshold) / NORMAL.cumulativeProbability(-threshold) - threshold;
    }

    /**
     * Returns the variance of clipped pixels whose mean is {@code mean}, for noise of standard deviation {@code sigma}.
     */
    static double computeVariance(double mean, double sigma) {
        double low = -TAIL_LIMIT_STD * sigma;
        double high = 1 + TAIL_LIMIT_STD * sigma;
        while (high - low > sigma / 1000) {
            double middle = (low + high) / 2;
            if (computeMoments(middle, sigma)[0] < mean) {
                low = middle;
            } else {
                high = middle;
            }
        }
        double[] moments = computeMoments(low, sigma);
        return moments[1] - moments[0] * moments[0];
    }

    /** Returns the mean and the mean square of a clipped pixel whose noise-free value is {@code clean}. */
    private static double[] computeMoments(double clean, double sigma) {
        double lowerZ = -clean / sigma;
        double upperZ = (1 - clean) / sigma;
        double upperTailMass = NORMAL.cumulativeProbability(-upperZ);
        double interiorMass = 1 - upperTailMass - NORMAL.cumulativeProbability(lowerZ);
        double densityDifference = NORMAL.density(lowerZ) - NORMAL.density(upperZ);
        return new double[] {
            upperTailMass + clean * interiorMass + sigma * densityDifference,
            upperTailMass
                    + (clean * clean + sigma * sigma) * interiorMass
                    + sigma * (clean * densityDifference - NORMAL.density(upperZ))
        };
    }
}
