package org.spikesort.filters.channels;

import java.util.BitSet;
import java.util.List;

/**
 * The event counts in the long sample of one channel.
 *
 * @param actionPotentialCount peaks whose amplitude and width are too large for an extracellular spike
 * @param troughCount negative spikes, except those after an action potential or near a step on any tested channel
 * @param peakCount positive spikes, except those near such a step
 * @param seconds the duration of the sample
 */
record ChannelEventCounts(
        ChannelStatistics statistics,
        int actionPotentialCount,
        int stepCount,
        int troughCount,
        int peakCount,
        double seconds,
        EventCountParameters thresholds) {
    /** Counts the events of each channel in {@code longSample}, whose chunks cover the same intervals. */
    static ChannelEventCounts[] countEvents(ChannelChunks[] longSample, ChannelParameters parameters) {
        EventCountParameters thresholds = parameters.eventCounts();
        ChannelStatistics[] channelStatistics = new ChannelStatistics[longSample.length];
        TraceEventDetector[][] detectors = new TraceEventDetector[longSample.length][];
        int[] stepCounts = new int[longSample.length];
        BitSet transientMask = new BitSet();
        for (int c = 0; c < longSample.length; c++) {
            channelStatistics[c] = ChannelStatistics.computeStatistics(longSample[c], parameters.statistics());
            detectors[c] = longSample[c].createDetectors(channelStatistics[c].noiseSd(), parameters.eventShapes());
            int transientRadius = (int) (thresholds.stepTransientMs() * longSample[c].blockLength());
            for (TraceEventDetector detector : detectors[c]) {
                for (int step : detector.findSteps()) {
                    stepCounts[c]++;
                    transientMask.set(step - transientRadius, step + transientRadius);
                }
            }
        }
        ChannelEventCounts[] eventCounts = new ChannelEventCounts[longSample.length];
        for (int c = 0; c < longSample.length; c++) {
            int actionPotentialCount = 0;
            int troughCount = 0;
            int peakCount = 0;
            BitSet troughMask = (BitSet) transientMask.clone();
            for (TraceEventDetector detector : detectors[c]) {
                for (TraceEventDetector.ActionPotential candidate : detector.findActionPotentials()) {
                    if (candidate.rise() > thresholds.minActionPotentialRiseSd() * detector.noiseSd()
                            && candidate.widthMs() > thresholds.minActionPotentialWidthMs()) {
                        actionPotentialCount++;
                        troughMask.set(
                                candidate.peak(),
                                candidate.peak() + thresholds.afterActionPotentialMs() * longSample[c].blockLength());
                    }
                }
                troughCount += countUnmasked(detector.findSpikes(-1), troughMask);
                peakCount += countUnmasked(detector.findSpikes(1), transientMask);
            }
            double seconds = longSample[c].values().length / (1000.0 * longSample[c].blockLength());
            eventCounts[c] = new ChannelEventCounts(
                    channelStatistics[c],
                    actionPotentialCount,
                    stepCounts[c],
                    troughCount,
                    peakCount,
                    seconds,
                    thresholds);
        }
        return eventCounts;
    }

    /** Returns whether there are more troughs than chance or missed action potentials explain. */
    boolean hasTroughs() {
        return isFrequent(troughCount)
                && troughCount > thresholds.minTroughsPerActionPotential() * actionPotentialCount;
    }

    boolean hasSpikes() {
        return isFrequent(troughCount) || isFrequent(peakCount);
    }

    private boolean isFrequent(int count) {
        return count >= Math.max(thresholds.minSpikeCount(), thresholds.minSpikeRateHz() * seconds);
    }

    private static int countUnmasked(List<Integer> times, BitSet mask) {
        int count = 0;
        for (int time : times) {
            count += mask.get(time) ? 0 : 1;
        }
        return count;
    }
}
