package org.spikesort.media.audio;

import org.apache.commons.math3.util.FastMath;

/**
 * A time-frequency representation that models the cochlea: the log-compressed power of a bank of gammatone filters,
 * evenly spaced on the equivalent rectangular bandwidth (ERB) scale. In this representation a mixture of sounds is
 * close to their element-wise maximum, as MCA assumes.
 */
public final class Cochleagram {
    /** The number of frequency bands per frame. */
    public static final int BAND_COUNT = 32;

    static final int FRAME_RATE_HZ = 100;

    private static final double MIN_CENTRE_HZ = 100;
    private static final double MAX_CENTRE_HZ = 8000;
    private static final int ORDER = 4;

    /** The band power that counts as silence, for a signal whose mean power is 1. */
    private static final double POWER_FLOOR = 1e-2;

    private Cochleagram() {}

    /** Returns the centre frequency of {@code band}. The highest is the lower of 8 kHz and 45% of {@code rateHz}. */
    public static double computeCentreHz(int band, int rateHz) {
        double low = computeErbHz(MIN_CENTRE_HZ);
        double high = computeErbHz(Math.min(MAX_CENTRE_HZ, 0.45 * rateHz));
        return (low * StrictMath.pow(high / low, band / (BAND_COUNT - 1.0)) / 24.7 - 1) / 4.37e-3;
    }

    /** Returns Glasberg and Moore's ERB at {@code hz}. Equal steps on the ERB scale are equal ratios of this value. */
    private static double computeErbHz(double hz) {
        return 24.7 * (4.37e-3 * hz + 1);
    }

    /** Returns each band's dB above the floor, frame-major with the lowest band first. A frame spans two hops. */
    public static float[] computeFrames(float[] samples, int rateHz) {
        int frameCount = (int) (((long) samples.length * FRAME_RATE_HZ + rateHz - 1) / rateHz);
        float[] out = new float[frameCount * BAND_COUNT];
        for (int band = 0; band < BAND_COUNT; band++) {
            double[] energies = computeBandEnergies(samples, rateHz, computeCentreHz(band, rateHz), frameCount);
            for (int frame = 0; frame < frameCount; frame++) {
                double power = (energies[frame] + energies[frame + 1]) / 2 * FRAME_RATE_HZ / rateHz;
                out[frame * BAND_COUNT + band] = (float) (10 * FastMath.log10(1 + power / POWER_FLOOR));
            }
        }
        return out;
    }

    /**
     * Returns the energy per hop after a gammatone filter: a cascade of complex resonators with unit gain at the
     * centre.
     */
    private static double[] computeBandEnergies(float[] samples, int rateHz, double centreHz, int frameCount) {
        double decay = StrictMath.exp(-2 * Math.PI * 1.019 * computeErbHz(centreHz) / rateHz);
        double cos = decay * StrictMath.cos(2 * Math.PI * centreHz / rateHz);
        double sin = decay * StrictMath.sin(2 * Math.PI * centreHz / rateHz);
        double[] reals = new double[ORDER];
        double[] imaginaries = new double[ORDER];
        double[] energies = new double[frameCount + 1];
        for (int frame = 0, t = 0; frame < frameCount; frame++) {
            for (long end = Math.min(samples.length, (frame + 1L) * rateHz / FRAME_RATE_HZ); t < end; t++) {
                double real = samples[t] + 1e-30; // Keeps the state from decaying into slow subnormal numbers.
                double imaginary = 0;
                for (int stage = 0; stage < ORDER; stage++) {
                    real = (1 - decay) * real + cos * reals[stage] - sin * imaginaries[stage];
                    imaginary = (1 - decay) * imaginary + sin * reals[stage] + cos * imaginaries[stage];
                    reals[stage] = real;
                    imaginaries[stage] = imaginary;
                }
                energies[frame] += 2 * (real * real + imaginary * imaginary);
            }
        }
        return energies;
    }
}
