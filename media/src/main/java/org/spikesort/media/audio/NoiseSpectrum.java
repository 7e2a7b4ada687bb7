package org.spikesort.media.audio;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.spikesort.compute.statistics.Quantiles;

/** The power spectrum of stationary noise, with its whitening and Wiener filters. Not thread-safe. */
public final class NoiseSpectrum {
    private static final int MAX_FRAMES = 4000;

    /** The fraction of frames, those of lowest magnitude, that is assumed to contain only noise. */
    private static final double NOISE_FRAME_FRACTION = 0.1;

    /** The noise frames count as pauses if their power is below this fraction of the signal's mean power. */
    private static final double MAX_PAUSE_POWER_FRACTION = 0.25;

    /** The minimum power of a bin as a fraction of the mean, which bounds the whitening gain in an empty band. */
    private static final double MIN_POWER_FRACTION = 1e-3;

    /** The weight of the previous frame in the decision-directed rule. */
    private static final double SMOOTHING_FACTOR = 0.93;

    private final Stft stft;
    private final float[] powers;

    private NoiseSpectrum(Stft stft, float[] powers) {
        this.stft = stft;
        this.powers = powers;
    }

    /** Creates the flat spectrum of white noise with standard deviation {@code sigma}. */
    public static NoiseSpectrum createWhite(double sigma, int rateHz) {
        Stft stft = new Stft(rateHz);
        float[] powers = new float[stft.getBinCount()];
        Arrays.fill(powers, (float) (sigma * sigma));
        return new NoiseSpectrum(stft, powers);
    }

    /**
     * Estimates the noise as the mean spectrum of the lowest-magnitude frames, excluding digital silence. If those
     * frames are not pauses, spectral peaks may be signal, so a median filter over bins keeps only the floor between
     * them.
     */
    public static NoiseSpectrum estimateSpectrum(float[] samples, int rateHz) {
        Stft stft = new Stft(rateHz);
        int hop = Math.max(stft.getFrameLength() / 2, samples.length / MAX_FRAMES);
        List<Frame> nonSilentFrames = IntStream.iterate(
                        0, start -> start + stft.getFrameLength() <= samples.length, start -> start + hop)
                .filter(start -> IntStream.range(start, start + stft.getFrameLength())
                                .filter(i -> samples[i] != 0)
                                .count()
                        > stft.getFrameLength() / 2)
                .mapToObj(start -> Frame.of(stft.computePowers(samples, start)))
                .sorted(Comparator.comparingDouble(Frame::magnitudeSum))
                .toList();
        List<Frame> noiseFrames =
                nonSilentFrames.subList(0, (int) Math.ceil(NOISE_FRAME_FRACTION * nonSilentFrames.size()));
        double[] mean = new double[stft.getBinCount()];
        Arrays.setAll(
                mean,
                bin -> noiseFrames.stream()
                        .mapToDouble(frame -> frame.powers[bin])
                        .average()
                        .orElse(0));
        boolean hasPauses =
                StatUtils.mean(mean) < MAX_PAUSE_POWER_FRACTION * Math.pow(AudioClip.computeRms(samples), 2);
        // With fewer frames, more neighbouring bins are needed to reduce the estimate's variance.
        int halfWidth = hasPauses ? 1 + 24 / Math.max(1, noiseFrames.size()) : mean.length / 8;
        double[] smooth = new double[mean.length];
        Arrays.setAll(smooth, bin -> {
            double[] neighbourhood =
                    Arrays.copyOfRange(mean, Math.max(0, bin - halfWidth), Math.min(mean.length, bin + halfWidth + 1));
            return hasPauses ? StatUtils.mean(neighbourhood) : Quantiles.computeMedian(neighbourhood);
        });
        double minPower = MIN_POWER_FRACTION * StatUtils.mean(smooth);
        float[] powers = new float[smooth.length];
        IntStream.range(0, powers.length).forEach(bin -> powers[bin] = (float) Math.max(minPower, smooth[bin]));
        return new NoiseSpectrum(stft, powers);
    }

    private record Frame(float[] powers, double magnitudeSum) {
        static Frame of(float[] powers) {
            return new Frame(
                    powers,
                    IntStream.range(0, powers.length)
                            .mapToDouble(bin -> Math.sqrt(powers[bin]))
                            .sum());
        }
    }

    /** Returns the standard deviation of the noise. */
    public double computeSigma() {
        return Math.sqrt(IntStream.range(0, powers.length)
                .mapToDouble(bin -> powers[bin])
                .average()
                .orElseThrow());
    }

    /** Filters {@code samples} so that this noise becomes white, with a variance of 1. */
    public float[] whitenSamples(float[] samples) {
        return stft.applyGains(
                samples,
                (gains, start) -> IntStream.range(0, gains.length)
                        .forEach(bin -> gains[bin] = (float) (1 / Math.sqrt(powers[bin]))));
    }

    /**
     * Applies a Wiener filter. The a priori SNR of each bin is a weighted mean of the guide's power and Ephraim and
     * Malah's decision-directed estimate, which combines the previous frame's output with this frame's excess over the
     * noise.
     *
     * @param guide an estimate of the clean signal, after {@link #whitenSamples}
     * @param guideWeight the guide's weight, from 0 to 1
     */
    public float[] applyWienerFilter(float[] samples, float[] guide, double guideWeight) {
        float[] previousSnr = new float[powers.length];
        return stft.applyGains(samples, (gains, start) -> {
            float[] observedPowers = stft.computePowers(samples, start);
            float[] guidePowers = stft.computePowers(guide, start);
            for (int bin = 0; bin < gains.length; bin++) {
                double posteriorSnr = observedPowers[bin] / powers[bin];
                double decisionDirectedSnr =
                        SMOOTHING_FACTOR * previousSnr[bin] + (1 - SMOOTHING_FACTOR) * Math.max(0, posteriorSnr - 1);
                double priorSnr = guideWeight * guidePowers[bin] + (1 - guideWeight) * decisionDirectedSnr;
                gains[bin] = (float) (priorSnr / (1 + priorSnr));
                previousSnr[bin] = (float) (gains[bin] * gains[bin] * posteriorSnr);
            }
        });
    }
}
