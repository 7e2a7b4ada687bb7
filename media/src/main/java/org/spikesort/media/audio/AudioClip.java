package org.spikesort.media.audio;

import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.io.samples.SampleType;

/**
 * Audio samples in memory.
 *
 * @param channels the samples of each channel, with a full scale of 1
 * @param type the sample type used in a file
 */
public record AudioClip(float[][] channels, int rateHz, SampleType type) {
    /** The number of zero crossings on each side of the resampler's windowed sinc. */
    private static final int ZERO_CROSSINGS = 16;

    private static final int TABLE_STEPS_PER_ZERO = 512;

    /** The cutoff frequency, as a fraction of the lower Nyquist frequency. */
    private static final double CUTOFF_FRACTION = 0.95;

    /** Creates a single-channel clip of type int16. */
    public static AudioClip createMono(float[] samples, int rateHz) {
        return new AudioClip(new float[][] {samples}, rateHz, SampleType.INT16);
    }

    /** Returns the number of samples per channel. */
    public int getSampleCount() {
        return channels[0].length;
    }

    /** Returns the mean of the channels, with its DC offset removed. */
    public float[] downmixChannels() {
        float[] mixed = new float[getSampleCount()];
        for (float[] channel : channels) {
            Kernels.BEST.addScaled(mixed, 0, mixed.length, channel, 0, 1f / channels.length);
        }
        double sum = 0;
        for (float sample : mixed) {
            sum += sample;
        }
        for (int i = 0; i < mixed.length; i++) {
            mixed[i] -= (float) (sum / mixed.length);
        }
        return mixed;
    }

    /** Resamples to {@code targetRateHz}, low-pass filtering at 95% of the lower Nyquist frequency. */
    public AudioClip resampleTo(int targetRateHz) {
        if (targetRateHz == rateHz) {
            return this;
        }
        float[] sinc = new float[ZERO_CROSSINGS * TABLE_STEPS_PER_ZERO + 2];
        for (int i = 0; i < ZERO_CROSSINGS * TABLE_STEPS_PER_ZERO; i++) {
            double x = Math.PI * i / TABLE_STEPS_PER_ZERO;
            sinc[i] = i == 0 ? 1 : (float) (StrictMath.sin(x) / x * (0.5 + 0.5 * StrictMath.cos(x / ZERO_CROSSINGS)));
        }
        float[][] converted = Arrays.stream(channels)
                .map(channel -> resampleChannel(channel, (double) rateHz / targetRateHz, sinc))
                .toArray(float[][]::new);
        return new AudioClip(converted, targetRateHz, type);
    }

    private static float[] resampleChannel(float[] samples, double step, float[] sinc) {
        double cutoff = CUTOFF_FRACTION / Math.max(1, step);
        float[] out = new float[(int) Math.ceil(samples.length / step)];
        for (int i = 0; i < out.length; i++) {
            double position = i * step;
            double sum = 0;
            int last = (int) Math.min(samples.length - 1, position + ZERO_CROSSINGS / cutoff);
            for (int j = (int) Math.max(0, Math.ceil(position - ZERO_CROSSINGS / cutoff)); j <= last; j++) {
                double tablePosition = Math.abs(j - position) * cutoff * TABLE_STEPS_PER_ZERO;
                int tableIndex = (int) tablePosition;
                sum += samples[j]
                        * (sinc[tableIndex] + (tablePosition - tableIndex) * (sinc[tableIndex + 1] - sinc[tableIndex]));
            }
            out[i] = (float) (cutoff * sum);
        }
        return out;
    }

    /** Returns the root mean square of {@code samples}. */
    public static double computeRms(float[] samples) {
        double sum = 0;
        for (float sample : samples) {
            sum += (double) sample * sample;
        }
        return Math.sqrt(sum / samples.length);
    }

    /** Returns a copy of {@code samples} multiplied by {@code factor}. */
    public static float[] scaleSamples(float[] samples, double factor) {
        float[] scaled = new float[samples.length];
        Kernels.BEST.addScaled(scaled, 0, scaled.length, samples, 0, (float) factor);
        return scaled;
    }

    /** Returns the power ratio of {@code signal} to the error of {@code estimate} in dB, capped at 200. */
    public static double computeSnrDb(float[] signal, float[] estimate) {
        float[] error = estimate.clone();
        Kernels.BEST.addScaled(error, 0, error.length, signal, 0, -1);
        return Math.min(200, 20 * Math.log10(computeRms(signal) / computeRms(error)));
    }
}
