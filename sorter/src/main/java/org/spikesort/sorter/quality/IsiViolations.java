package org.spikesort.sorter.quality;

import org.spikesort.models.sequence.parameters.RefractoryParameters;

/**
 * The interspike intervals of a train that are within the refractory period, but long enough for both spikes to be
 * detected.
 *
 * @param poissonCount the number expected of a Poisson train with the same rate
 */
public record IsiViolations(int count, double poissonCount) {
    /** Counts the violations among {@code samples}, which are in time order and come from {@code seconds} of signal. */
    public static IsiViolations countViolations(
            long[] samples, double seconds, double rateHz, RefractoryParameters refractory) {
        long minInterval = Math.round(refractory.violationStartMs() * rateHz / 1000);
        long endInterval = Math.round(refractory.violationEndMs() * rateHz / 1000);
        int count = 0;
        for (int i = 1; i < samples.length; i++) {
            long interval = samples[i] - samples[i - 1];
            count += interval >= minInterval && interval < endInterval ? 1 : 0;
        }
        return new IsiViolations(
                count,
                (double) samples.length * samples.length / seconds * (double) (endInterval - minInterval) / rateHz);
    }

    /** Returns the fraction of intervals below {@code thresholdMs}. */
    static double computeFraction(QualityInput unit, double thresholdMs) {
        return countShortIntervals(unit, thresholdMs) / Math.max(0.0, unit.samplesWithoutRefractoryPrior().length - 1);
    }

    /** Returns the contamination estimate of Hill, Mehta and Kleinfeld (2011), to first order. */
    static double computeRatio(QualityInput unit, double thresholdMs) {
        double spikeCount = unit.samplesWithoutRefractoryPrior().length;
        return countShortIntervals(unit, thresholdMs)
                * unit.computeSortedSeconds()
                / (2 * spikeCount * spikeCount * thresholdMs / 1000);
    }

    /** Compares times in seconds, so that an interval at the threshold is rounded as in SpikeInterface. */
    private static int countShortIntervals(QualityInput unit, double thresholdMs) {
        long[] samples = unit.samplesWithoutRefractoryPrior();
        int count = 0;
        for (int i = 1; i < samples.length; i++) {
            count += samples[i] / unit.rateHz() - samples[i - 1] / unit.rateHz() < thresholdMs / 1000 ? 1 : 0;
        }
        return count;
    }
}
