package org.spikesort.filters.noise;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;

/** Estimates the noise standard deviations of a band-passed signal, and its covariance outside spikes. */
public final class NoiseEstimator {
    private static final float MEDIAN_TO_SD = 1 / 0.6745f;
    /** The number of products that are summed in single precision before they are added to a double. */
    private static final int BLOCK_LENGTH = 1024;

    private final Signal maskedSignal;
    /** For each channel, one bit for each sample, set if the sample is masked. */
    private final long[][] masks;

    private final float[] noiseSds;

    /**
     * Takes ownership of {@code signal}, and sets it to zero around each spike.
     *
     * @param nearest for each channel, all channels by increasing distance, itself first
     */
    public NoiseEstimator(Signal signal, int[][] nearest, double rateHz, NoiseParameters parameters) {
        maskedSignal = signal;
        noiseSds = new float[signal.channelCount()];
        masks = new long[signal.channelCount()][(signal.length() + 63) / 64];
        int guardSampleCount = (int) Math.ceil(parameters.spikeGuardMs() * rateHz / 1000);
        List<Crossing> crossings = new ArrayList<>();
        for (int c = 0; c < noiseSds.length; c++) {
            int from = signal.indexOf(c, 0);
            int to = from + signal.length();
            noiseSds[c] = estimateSd(signal.values(), from, signal.length(), parameters);
            float threshold = parameters.spikeThresholdSd() * noiseSds[c];
            for (int i = from;
                    (i = Kernels.BEST.findFirstAbove(signal.values(), i, to, threshold)) < to;
                    i += guardSampleCount / 2 + 1) {
                crossings.add(new Crossing(c, i - from));
            }
        }
        for (Crossing crossing : crossings) {
            for (int n = 0; n < Math.min(parameters.maskedChannelCount(), noiseSds.length); n++) {
                maskInterval(
                        nearest[crossing.channel()][n],
                        crossing.sample() - guardSampleCount,
                        crossing.sample() + parameters.trailingGuardFactor() * guardSampleCount);
            }
        }
    }

    private record Crossing(int channel, int sample) {}

    /**
     * Returns the standard deviation of Gaussian noise with the same median magnitude as the non-zero values in
     * {@code [from, from + length)}, or 0 if there are none.
     */
    public static float estimateSd(float[] values, int from, int length, NoiseParameters parameters) {
        // A histogram is faster than selection. The leading bits of a float order magnitudes, with 32 bins per octave.
        int[] counts = new int[1 << 13];
        int total = 0;
        for (int i = 0, step = 1 + length / parameters.maxMedianSampleCount(); i < length; i += step) {
            int bits = Float.floatToRawIntBits(values[from + i]) & Integer.MAX_VALUE;
            if (bits != 0) {
                counts[bits >> 18]++;
                total++;
            }
        }
        float remainingCount = total / 2f;
        int bin = 0;
        while (counts[bin] < remainingCount) {
            remainingCount -= counts[bin++];
        }
        int offsetInBin = total == 0 ? 0 : (int) (remainingCount / counts[bin] * (1 << 18));
        return MEDIAN_TO_SD * Float.intBitsToFloat((bin << 18) + offsetInBin);
    }

    private void maskInterval(int channel, int from, int to) {
        int first = Math.max(0, from);
        int end = Math.min(maskedSignal.length(), to);
        Arrays.fill(maskedSignal.values(), maskedSignal.indexOf(channel, first), maskedSignal.indexOf(channel, end), 0);
        for (int t = first; t < end; t++) {
            masks[channel][t >> 6] |= 1L << t;
        }
    }

    /** Returns each channel's standard deviation by {@link #estimateSd}. The array must not be modified. */
    public float[] getNoiseSds() {
        return noiseSds;
    }

    /**
     * Returns the mean product of {@code channel} and of {@code other}, {@code lag} samples later, outside spikes and
     * with each channel divided by its standard deviation.
     */
    public double estimateCovariance(int channel, int other, int lag) {
        int count = maskedSignal.length();
        for (int i = 0; i < masks[channel].length; i++) {
            count -= Long.bitCount(masks[channel][i] | masks[other][i]);
        }
        double scale = (double) noiseSds[channel] * noiseSds[other] * count;
        if (scale == 0) {
            return channel == other && lag == 0 ? 1 : 0;
        }
        double sum = 0;
        for (int t = 0, length = maskedSignal.length() - lag; t < length; t += BLOCK_LENGTH) {
            int a = maskedSignal.indexOf(channel, t);
            int b = maskedSignal.indexOf(other, t + lag);
            sum += Kernels.BEST.dot(
                    maskedSignal.values(), a, maskedSignal.values(), b, Math.min(BLOCK_LENGTH, length - t));
        }
        return sum / scale;
    }
}
