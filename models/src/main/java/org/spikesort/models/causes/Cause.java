package org.spikesort.models.causes;

import java.io.Serializable;

/**
 * A dictionary element with its prior. When active it is scaled by a Gaussian value, the slab; a binary cause has a
 * {@code mean} of 1 and a {@code variance} of 0.
 *
 * @param prior the probability that it is active (pi)
 */
public record Cause(float[] element, double prior, double mean, double variance) implements Serializable {
    private static final double LOG_2 = 0.6931471805599453;

    /** Creates a cause whose value is 1 whenever it is active. */
    public static Cause createBinary(float[] element, double prior) {
        return new Cause(element, prior, 1, 0);
    }

    Cause withElement(float[] newElement) {
        return new Cause(newElement, prior, mean, variance);
    }

    /**
     * Returns the slab's posterior mean.
     *
     * @param score the element's inner product with the data, divided by the noise variance
     * @param energy the element's squared norm, divided by the noise variance
     */
    public double computePosteriorMean(double score, double energy) {
        return (mean + variance * score) / (1 + variance * energy);
    }

    /** Returns the slab's posterior variance, for {@code energy} as in {@link #computePosteriorMean}. */
    public double computePosteriorVariance(double energy) {
        return variance / (1 + variance * energy);
    }

    /** Returns the gain in log likelihood from activating this cause, with its slab integrated out. */
    public double computeGain(double score, double energy) {
        double excess = score - mean * energy;
        double gain = mean * (score + excess);
        if (variance > 0) {
            double varianceRatio = 1 + variance * Math.max(0, energy);
            gain += variance * excess * excess / varianceRatio - approximateLog(varianceRatio);
        }
        return gain / 2;
    }

    /**
     * Approximates the natural logarithm of a positive {@code x} to within 1e-5, several times faster than the exact
     * one.
     */
    public static double approximateLog(double x) {
        long bits = Double.doubleToRawLongBits(x);
        long exponent = (bits - 0x3fe6a09e667f3bcdL) >> 52; // The mantissa is left within a factor of sqrt(2) of 1.
        double mantissa = Double.longBitsToDouble(bits - (exponent << 52));
        double z = (mantissa - 1) / (mantissa + 1);
        return (double) exponent * LOG_2 + z * (2 + z * z * (2.0 / 3 + z * z * 0.4));
    }
}
