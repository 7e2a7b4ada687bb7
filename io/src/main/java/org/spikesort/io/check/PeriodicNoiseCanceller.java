package org.spikesort.io.check;

/**
 * Cancels the exactly periodic component of interleaved values. Like the frames of a larger channel count, that
 * component makes distant values more similar than consecutive samples of a channel. Unlike channel noise, it repeats
 * many periods later, so subtracting a delayed copy removes it.
 */
final class PeriodicNoiseCanceller {
    private static final int MAX_TESTED_LAGS = 1024;
    private static final int MAX_FIT_LENGTH = 4096;

    /** The maximum difference between a measured correlation and that of a pure tone. */
    private static final double TONE_TOLERANCE = 0.15;

    private final float[] values;
    private final int channelCount;

    /**
     * The number of leading values that select {@link #lag}. The tone test uses later ones, to avoid selection bias.
     */
    private final int fitLength;

    /** The long lag, a multiple of the frame length, that maximises the autocorrelation of the signal's steps. */
    private final int lag;

    PeriodicNoiseCanceller(float[] values, int channelCount) {
        this.values = values;
        this.channelCount = channelCount;
        int frames = values.length / channelCount;
        fitLength = Math.min(MAX_FIT_LENGTH, values.length / 4);
        int bestFrame = 0;
        double maxCorrelation = Double.NEGATIVE_INFINITY;
        for (int frame = frames / 8; frame <= Math.min(frames / 8 + MAX_TESTED_LAGS, frames / 3); frame++) {
            double correlation = computeAutocorrelation(frame * channelCount, 0, fitLength);
            bestFrame = correlation > maxCorrelation ? frame : bestFrame;
            maxCorrelation = Math.max(maxCorrelation, correlation);
        }
        lag = bestFrame * channelCount;
    }

    /**
     * Returns the values without the periodic component. The noise keeps its correlations for any true channel count.
     */
    float[] cancelPeriodicComponent() {
        float[] residual = new float[values.length - lag];
        for (int i = 0; i < residual.length; i++) {
            residual[i] = values[i] - values[i + lag];
        }
        return residual;
    }

    /** Returns whether the periodic component is a single sinusoid. */
    boolean isTone() {
        int end = values.length - lag - 3 * channelCount;
        double power = computeAutocorrelation(lag, fitLength, end);
        double cosine = computeAutocorrelation(lag + channelCount, fitLength, end) / power;
        double doubleAngleCosine = computeAutocorrelation(lag + 2 * channelCount, fitLength, end) / power;
        return Math.abs(doubleAngleCosine - (2 * cosine * cosine - 1)) < TONE_TOLERANCE;
    }

    /** Returns the unnormalised autocorrelation at {@code distance} of the steps in {@code [from, to)}. */
    private double computeAutocorrelation(int distance, int from, int to) {
        double sum = 0;
        for (int i = from; i < to; i++) {
            sum += (double) (values[i + channelCount] - values[i])
                    * (values[i + distance + channelCount] - values[i + distance]);
        }
        return sum;
    }
}
