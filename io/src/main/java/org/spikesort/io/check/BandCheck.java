package org.spikesort.io.check;

import java.util.Optional;
import org.spikesort.io.Recording;
import org.spikesort.io.files.Limits;
import org.spikesort.io.text.Text;

/** Distinguishes a low-passed field-potential (LFP) recording, which holds no spikes, from a wide-band one. */
public final class BandCheck {
    private static final double[] LOW_HZ = {80, 140, 220};
    private static final double[] HIGH_HZ = {1300, 1700, 2100};
    private static final int MAX_TESTED_CHANNELS = 16;
    private static final int WINDOW_COUNT = 6;
    private static final double WINDOW_SECONDS = 0.05;

    /** The ratio of low-band to high-band power stays below this in wide-band recordings. */
    private static final double MAX_POWER_RATIO = 1e5;

    /** Twice the variance of the quantisation noise from rounding to integer counts. */
    private static final double QUANTISATION_POWER = 2.0 / 12;

    private BandCheck() {}

    /** Returns a warning if {@code recording} lacks the spike band. */
    public static Optional<String> findWarning(Recording recording) {
        String file = recording.origin().segments().get(0).file();
        String remedy =
                ", so it holds no spikes: it looks like a low-passed field-potential (LFP) file. Give the wide-band"
                        + " recording, and check the rate.";
        if (recording.rateHz() < Limits.MIN_SPIKE_RATE_HZ) {
            return Optional.of(file + " is sampled at only " + Text.formatNumber(recording.rateHz()) + " Hz" + remedy);
        }
        int windowLength = (int) (WINDOW_SECONDS * recording.rateHz());
        int[] channels = recording.probe().channels();
        int testedChannelCount = recording.samples() < (long) WINDOW_COUNT * windowLength
                ? 0
                : Math.min(MAX_TESTED_CHANNELS, channels.length);
        boolean lowPassed = false;
        float[] window = new float[windowLength];
        for (int i = 0; i < testedChannelCount; i++) {
            double lowBandPower = 0;
            double highBandPower = 0;
            boolean integerValued = true;
            for (int w = 0; w < WINDOW_COUNT; w++) {
                long start = (recording.samples() - windowLength) * (2 * w + 1) / (2 * WINDOW_COUNT);
                recording.read(
                        start, windowLength, new int[] {channels[i * channels.length / testedChannelCount]}, window, 0);
                for (float value : window) {
                    integerValued &= value == Math.rint(value);
                }
                applyTaper(window);
                lowBandPower += computeMeanPower(window, LOW_HZ, recording.rateHz()) / WINDOW_COUNT;
                highBandPower += computeMeanPower(window, HIGH_HZ, recording.rateHz()) / WINDOW_COUNT;
            }
            if (lowBandPower > MAX_POWER_RATIO * highBandPower
                    || (integerValued
                            && highBandPower < QUANTISATION_POWER
                            && lowBandPower > 100 * QUANTISATION_POWER)) {
                lowPassed = true;
            } else if (highBandPower > (integerValued ? QUANTISATION_POWER : 0)) {
                return Optional.empty();
            }
        }
        return lowPassed ? Optional.of(file + " has almost no signal above 1 kHz" + remedy) : Optional.empty();
    }

    /** Subtracts the first value and applies a smooth window, scaled so that unit-variance white noise has power 1. */
    private static void applyTaper(float[] values) {
        float first = values[0];
        double scale = Math.sqrt(12_012.0 / values.length);
        for (int t = 0; t < values.length; t++) {
            double parabola = (t + 0.5) / values.length * (1 - (t + 0.5) / values.length);
            values[t] = (float) ((values[t] - first) * scale * parabola * parabola * parabola);
        }
    }

    /** Returns the mean power of {@code values} at {@code frequenciesHz}, by the Goertzel algorithm. */
    private static double computeMeanPower(float[] values, double[] frequenciesHz, double rateHz) {
        double sum = 0;
        for (double hz : frequenciesHz) {
            double coefficient = 2 * Math.cos(2 * Math.PI * hz / rateHz);
            double previous = 0;
            double secondPrevious = 0;
            for (float value : values) {
                double next = value + coefficient * previous - secondPrevious;
                secondPrevious = previous;
                previous = next;
            }
            sum += previous * previous + secondPrevious * secondPrevious - coefficient * previous * secondPrevious;
        }
        return sum / frequenciesHz.length;
    }
}
