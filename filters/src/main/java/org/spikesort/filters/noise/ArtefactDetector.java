package org.spikesort.filters.noise;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;

/**
 * Detects possible artefacts in a preprocessed signal: intervals of high power on most channels. The power must either
 * be sustained without the pauses between spikes, as in chewing, or exceed that of most spikes, as in a stimulus pulse.
 */
public final class ArtefactDetector {
    private ArtefactDetector() {}

    /** What makes a span suspect. */
    public enum Kind {
        SUSTAINED,
        PULSE,
        /** A pulse with the polarity or the decay across channels of a spike. */
        SPIKE_SHAPED_PULSE
    }

    /** A possible artefact from sample {@code start} of the whole signal up to {@code end}, exclusive. */
    public record Artefact(long start, long end, Kind kind) {}

    /**
     * Returns the possible artefacts, in time order.
     *
     * @param noiseSd the noise standard deviation of one sample of {@code signal}
     */
    public static List<Artefact> findArtefacts(
            Signal signal, float noiseSd, double rateHz, ArtefactParameters parameters) {
        // A multiple of 8 samples fills whole SIMD vectors.
        int blockLength = (int) Math.max(8, Math.round(parameters.blockMs() * rateHz / 8000) * 8);
        float[] powers = new float[signal.length() / blockLength];
        float[] channelPowers = new float[Math.min(parameters.maxSampledChannelCount(), signal.channelCount())];
        for (int b = 0; b < powers.length; b++) {
            powers[b] = computeBlockPower(signal, b * blockLength, blockLength, noiseSd, channelPowers, parameters);
        }
        float threshold = parameters.minPowerRatio();
        float pulseThreshold = selectPulseThreshold(signal.channelCount(), parameters);
        List<Artefact> spans = new ArrayList<>();
        int first = 0;
        while ((first = Kernels.BEST.findFirstAbove(powers, first, powers.length, threshold)) < powers.length) {
            int end = first + 1;
            // A single block below the threshold does not end the candidate.
            while (end < powers.length
                    && (powers[end] > threshold || powers[Math.min(end + 1, powers.length - 1)] > threshold)) {
                end++;
            }
            boolean sustained = isSustained(powers, first, end, parameters);
            if (sustained || Kernels.BEST.findFirstAbove(powers, first, end, pulseThreshold) < end) {
                Kind pulseKind = isSpikeShaped(signal, first * blockLength, end * blockLength, parameters)
                        ? Kind.SPIKE_SHAPED_PULSE
                        : Kind.PULSE;
                spans.add(new Artefact(
                        signal.start() + (long) (first - parameters.guardBlockCount()) * blockLength,
                        signal.start() + (long) (end + parameters.guardBlockCount()) * blockLength,
                        sustained ? Kind.SUSTAINED : pulseKind));
            }
            first = end;
        }
        return spans;
    }

    /** Returns whether the pulse in {@code [from, to)} is a trough that differs between channels, or decays steeply. */
    private static boolean isSpikeShaped(Signal signal, int from, int to, ArtefactParameters parameters) {
        float trough = 0;
        float peak = 0;
        float minMagnitude = Float.POSITIVE_INFINITY;
        for (int c = 0; c < signal.channelCount(); c++) {
            float magnitude = 0;
            for (int i = signal.indexOf(c, from); i < signal.indexOf(c, to); i++) {
                trough = Math.max(trough, -signal.values()[i]);
                peak = Math.max(peak, signal.values()[i]);
                magnitude = Math.max(magnitude, Math.abs(signal.values()[i]));
            }
            minMagnitude = Math.min(minMagnitude, magnitude);
        }
        float decay = minMagnitude / Math.max(trough, peak);
        return signal.channelCount() < parameters.minProbeChannelCount()
                && (decay < parameters.steepDecayFraction()
                        || (decay < parameters.spikeDecayFraction() && trough > parameters.troughRatio() * peak));
    }

    private static float selectPulseThreshold(int channelCount, ArtefactParameters parameters) {
        if (channelCount >= parameters.minProbeChannelCount()) {
            return parameters.probePulsePowerRatio();
        }
        return channelCount >= parameters.minPulseChannelCount()
                ? parameters.pulsePowerRatio()
                : Float.POSITIVE_INFINITY;
    }

    /**
     * Returns the {@code channelQuantile} of the sampled channels' power ratios in a block, or 0 if it does not exceed
     * {@code minPowerRatio}. Overwrites {@code channelPowers}.
     */
    private static float computeBlockPower(
            Signal signal, int from, int length, float noiseSd, float[] channelPowers, ArtefactParameters parameters) {
        int rank = (int) (parameters.channelQuantile() * channelPowers.length);
        int belowThresholdCount = 0;
        for (int k = 0; k < channelPowers.length; k++) {
            int offset = signal.indexOf((2 * k + 1) * signal.channelCount() / (2 * channelPowers.length), from);
            channelPowers[k] = Kernels.BEST.dot(signal.values(), offset, signal.values(), offset, length)
                    / (length * noiseSd * noiseSd);
            if (channelPowers[k] <= parameters.minPowerRatio() && ++belowThresholdCount > rank) {
                return 0;
            }
        }
        Arrays.sort(channelPowers);
        return channelPowers[rank];
    }

    /** Returns whether some window of the blocks in {@code [first, end)} has fewer pauses than a spike train has. */
    private static boolean isSustained(float[] powers, int first, int end, ArtefactParameters parameters) {
        int windowLength = parameters.sustainedBlockCount();
        for (int from = first; from + windowLength <= end; from++) {
            float mean = 0;
            for (int b = from; b < from + windowLength; b++) {
                mean += powers[b] / windowLength;
            }
            int pauseCount = 0;
            for (int b = from; b < from + windowLength; b++) {
                pauseCount += powers[b] < parameters.pausePowerFraction() * mean ? 1 : 0;
            }
            if (pauseCount < parameters.maxPauseFraction() * windowLength) {
                return true;
            }
        }
        return false;
    }
}
