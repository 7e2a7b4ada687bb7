package org.spikesort.filters.noise;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.compute.statistics.Quantiles;

/**
 * Compares the noise of a band-passed span with that of the whole recording. Noise is measured in the quietest blocks
 * of each segment, so that spikes, which leave pauses, do not count.
 */
public final class NoiseMonitor {
    /**
     * The noise of a span.
     *
     * @param noiseRatio the level that the channels have in common, relative to the recording's; 1 unless the
     *     difference is clear
     * @param faultyChannels the channels that are far noisier or far quieter than the others in any segment
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record State(float noiseRatio, int[] faultyChannels) {
        public static final State NOMINAL = new State(1, new int[0]);
    }

    private NoiseMonitor() {}

    /** Returns the state of {@code signal}, whose channels have the standard deviations {@code noiseSds} normally. */
    public static State measureState(
            Signal signal, float[] noiseSds, double rateHz, NoiseMonitorParameters parameters, NoiseParameters noise) {
        int[] channels =
                IntStream.range(0, noiseSds.length).filter(c -> noiseSds[c] > 0).toArray();
        int segmentCount = (int) (signal.length() / (parameters.segmentMs() * rateHz / 1000));
        if (channels.length == 0 || segmentCount == 0) {
            return State.NOMINAL;
        }
        int blockLength = (int) Math.max(8, Math.round(parameters.blockMs() * rateHz / 8000) * 8);
        boolean[] faulty = new boolean[noiseSds.length];
        float[] commonRatios = new float[segmentCount];
        float[] powers = new float[parameters.blockCount()];
        float[] ratios = new float[channels.length];
        boolean[] steady = new boolean[channels.length];
        int rank = (int) (parameters.blockQuantile() * powers.length);
        int blockSpacing = (signal.length() - blockLength) / (segmentCount * powers.length);
        for (int segment = 0; segment < segmentCount; segment++) {
            for (int i = 0; i < channels.length; i++) {
                for (int block = 0; block < powers.length; block++) {
                    int offset = signal.indexOf(channels[i], (segment * powers.length + block) * blockSpacing);
                    powers[block] = Kernels.BEST.dot(signal.values(), offset, signal.values(), offset, blockLength);
                }
                Arrays.sort(powers);
                float power = powers[rank];
                steady[i] = powers[powers.length - 1 - rank] < parameters.maxPowerSpreadRatio() * power;
                ratios[i] = (float) Math.sqrt(power / blockLength) / noiseSds[channels[i]];
            }
            float[] sorted = ratios.clone();
            Arrays.sort(sorted);
            float lowerMedian = sorted[(sorted.length - 1) / 2];
            commonRatios[segment] = sorted[sorted.length / 2];
            // A gap on all channels is masked, and says nothing about any one of them.
            for (int i = 0; i < channels.length && commonRatios[segment] > parameters.flatRatio(); i++) {
                faulty[channels[i]] |= (steady[i] && ratios[i] > parameters.noisyRatio() * Math.max(1, lowerMedian))
                        || ratios[i] < parameters.flatRatio() * Math.min(1, commonRatios[segment]);
            }
        }
        int[] faultyChannels = IntStream.of(channels).filter(c -> faulty[c]).toArray();
        float coarseRatio = Quantiles.selectUpperMedian(commonRatios);
        if (faultyChannels.length == channels.length || !isChanged(coarseRatio, parameters)) {
            return new State(1, faultyChannels);
        }
        // The quietest blocks underestimate the level, so it is measured again as the recording's was.
        float ratio = (float) Quantiles.computeMedian(IntStream.of(channels)
                .filter(c -> !faulty[c])
                .mapToDouble(
                        c -> NoiseEstimator.estimateSd(signal.values(), signal.indexOf(c, 0), signal.length(), noise)
                                / noiseSds[c])
                .toArray());
        return new State(isChanged(ratio, parameters) ? ratio : 1, faultyChannels);
    }

    private static boolean isChanged(float ratio, NoiseMonitorParameters parameters) {
        return ratio > parameters.changeRatio()
                || (ratio < 1 / parameters.changeRatio() && ratio > parameters.minRatio());
    }
}
