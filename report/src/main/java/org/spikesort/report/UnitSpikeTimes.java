package org.spikesort.report;

import java.util.Arrays;
import org.spikesort.compute.statistics.Correlogram;
import org.spikesort.io.Spikes;

/**
 * The spike train of one unit.
 *
 * @param samples the sample indices of all its spikes, ascending
 * @param plottedIndices the indices in the sorting's {@link Spikes} of an evenly spaced subset of them
 */
record UnitSpikeTimes(long[] samples, int[] plottedIndices) {
    /** Returns the train of each unit, with at most {@code maxPlottedCount} plotted spikes. */
    static UnitSpikeTimes[] splitByUnit(Spikes spikes, int unitCount, int maxPlottedCount) {
        int[] counts = new int[unitCount];
        for (int unit : spikes.units()) {
            counts[unit]++;
        }
        UnitSpikeTimes[] trains = new UnitSpikeTimes[unitCount];
        Arrays.setAll(
                trains,
                unit -> new UnitSpikeTimes(new long[counts[unit]], new int[Math.min(maxPlottedCount, counts[unit])]));
        int[] nextIndices = new int[unitCount];
        for (int spike = 0; spike < spikes.count(); spike++) {
            int unit = spikes.units()[spike];
            UnitSpikeTimes train = trains[unit];
            train.plottedIndices[(int) ((long) nextIndices[unit] * train.plottedIndices.length / counts[unit])] = spike;
            train.samples[nextIndices[unit]++] = spikes.samples()[spike];
        }
        return trains;
    }

    /**
     * Returns the pair counts by the lag of {@code other}'s spike, as {@link Correlogram#countPairsByBin} bins them. In
     * an autocorrelogram a spike is not paired with itself.
     */
    @SuppressWarnings("ReferenceEquality")
    int[] computeCorrelogram(UnitSpikeTimes other, int binSamples, int binsPerSide) {
        int[] counts = Correlogram.countPairsByBin(samples, other.samples, binSamples, binsPerSide);
        counts[binsPerSide] -= other.samples == samples ? samples.length : 0;
        return counts;
    }
}
