package org.spikesort.filters.channels;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.spikesort.compute.statistics.Quantiles;

/**
 * Classifies channels by their raw signal. A short sample of all channels selects outliers, and only those are tested
 * on a long sample; a channel is extracellular unless a test rejects it. One with extracellular spikes can be rejected
 * only as a copy, as saturated or as non-finite.
 */
public final class ChannelClassifier {
    private final ChannelParameters parameters;
    private final FaultParameters faults;
    private final DuplicateChannelDetector duplicateDetector;
    private final ChannelStatistics[] statistics;
    private final ChannelType[] types;
    private final LfpCorrelationGroups lfpGroups;
    private final double medianNoiseSd;
    private final double typicalClippedFraction;

    /**
     * The scope of the classification, and prior knowledge about the channels.
     *
     * @param detectAuxiliary whether to detect intracellular traces, current monitors and copies in addition to faults
     * @param hasPositions whether a probe description gives the contacts' positions, so that a missing LFP rejects no
     *     channel
     * @param nearest maps an index into the channels to the indices of the others, by increasing distance
     */
    public record Scope(boolean detectAuxiliary, boolean hasPositions, IntFunction<int[]> nearest) {}

    private ChannelClassifier(ChannelChunks[] shortSample, ChannelParameters parameters) {
        this.parameters = parameters;
        faults = parameters.faults();
        int count = shortSample.length;
        statistics = new ChannelStatistics[count];
        types = new ChannelType[count];
        double minMissingFraction = 1;
        for (int c = 0; c < count; c++) {
            statistics[c] = ChannelStatistics.computeStatistics(shortSample[c], parameters.statistics());
            minMissingFraction = Math.min(minMissingFraction, statistics[c].missingFraction());
        }
        // A gap in all channels is a property of the recording, and rejects no channel.
        double missingThreshold =
                Math.min(faults.maxMissingFraction(), minMissingFraction + faults.excessMissingFraction());
        boolean[] usable = new boolean[count];
        double[] noiseSds = new double[count];
        double[] clippedFractions = new double[count];
        int usableCount = 0;
        for (int c = 0; c < count; c++) {
            boolean isMissing = statistics[c].missingFraction() > missingThreshold;
            types[c] = isMissing ? ChannelType.NOT_A_NUMBER : ChannelType.EXTRACELLULAR;
            usable[c] = !isMissing && statistics[c].noiseSd() > 0;
            if (usable[c]) {
                noiseSds[usableCount] = statistics[c].noiseSd();
                clippedFractions[usableCount++] = statistics[c].clippedFraction();
            }
        }
        duplicateDetector = new DuplicateChannelDetector(
                shortSample, statistics, parameters.lfp().comparedChannelCount(), parameters.duplicates());
        lfpGroups = new LfpCorrelationGroups(statistics, usable, parameters.lfp());
        medianNoiseSd = Quantiles.selectUpperMedian(Arrays.copyOf(noiseSds, usableCount));
        typicalClippedFraction =
                Quantiles.selectQuantile(Arrays.copyOf(clippedFractions, usableCount), faults.clippedQuantile());
    }

    /**
     * Returns the type of each of {@code channels}, which are columns of the file. All are extracellular if the
     * recording is shorter than one chunk.
     */
    public static ChannelType[] classifyChannels(
            ChunkSampler sampler, int[] channels, Scope scope, ChannelParameters parameters) {
        ChannelChunks[] shortSample = sampler.readShortSample(channels, parameters.sampling());
        if (channels.length == 0
                || shortSample[0].values().length < ChunkSampler.BLOCKS_PER_CHUNK * shortSample[0].blockLength()) {
            ChannelType[] untested = new ChannelType[channels.length];
            Arrays.fill(untested, ChannelType.EXTRACELLULAR);
            return untested;
        }
        return new ChannelClassifier(shortSample, parameters).testOutliers(sampler, channels, scope);
    }

    private ChannelType[] testOutliers(ChunkSampler sampler, int[] channels, Scope scope) {
        int[] outlierChannels = new int[channels.length];
        int[] columns = new int[channels.length];
        int count = 0;
        for (int c = 0; c < channels.length; c++) {
            if (types[c] == ChannelType.EXTRACELLULAR && scope.detectAuxiliary() && isCopy(c, scope)) {
                types[c] = ChannelType.COPY;
            }
            if (types[c] == ChannelType.EXTRACELLULAR
                    && (isFaultOutlier(c) || (scope.detectAuxiliary() && isLfpOutlier(c)))) {
                outlierChannels[count] = c;
                columns[count++] = channels[c];
            }
        }
        if (count == 0) {
            return types;
        }
        ChannelEventCounts[] eventCounts = ChannelEventCounts.countEvents(
                sampler.readLongSample(Arrays.copyOf(columns, count), parameters.sampling()), parameters);
        for (int i = 0; i < count; i++) {
            types[outlierChannels[i]] = classifyOutlier(outlierChannels[i], eventCounts[i], scope);
        }
        // Noise is compared only with that of extracellular channels, so this test comes last.
        ChannelType[] finalTypes = types.clone();
        for (int i = 0; i < count; i++) {
            if (types[outlierChannels[i]] == ChannelType.EXTRACELLULAR && !eventCounts[i].hasSpikes()) {
                finalTypes[outlierChannels[i]] = classifyByNeighbourNoise(
                        outlierChannels[i], scope.nearest().apply(outlierChannels[i]));
            }
        }
        return finalTypes;
    }

    private boolean isCopy(int c, Scope scope) {
        return duplicateDetector.isHighPassedCopy(c)
                || (!scope.hasPositions() && duplicateDetector.isCopyInIsolatedPair(c));
    }

    private boolean isFaultOutlier(int c) {
        double noiseSd = statistics[c].noiseSd();
        return noiseSd == 0
                || noiseSd > faults.outlierNoiseFactor() * medianNoiseSd
                || noiseSd < medianNoiseSd / faults.outlierNoiseFactor()
                || isSaturated(statistics[c]);
    }

    private boolean isLfpOutlier(int c) {
        ChannelStatistics channelStatistics = statistics[c];
        if (lfpGroups.containsChannel(c)) {
            return lfpGroups.isLowPassed(channelStatistics);
        }
        return types.length > 1
                && (lfpGroups.hasStrongLfp()
                        || channelStatistics.hasLfp()
                        || channelStatistics.baselineRange()
                                > parameters.lfp().outlierBaselineRangeSd() * channelStatistics.noiseSd());
    }

    private boolean isSaturated(ChannelStatistics channelStatistics) {
        return channelStatistics.clippedFraction()
                > Math.min(
                        faults.maxClippedFraction(),
                        faults.baseClippedFraction() + faults.clippedFactor() * typicalClippedFraction);
    }

    /** Classifies outlier {@code c} by the statistics and events of its long sample. */
    private ChannelType classifyOutlier(int c, ChannelEventCounts events, Scope scope) {
        EventCountParameters thresholds = parameters.eventCounts();
        ChannelStatistics channelStatistics = events.statistics();
        if (channelStatistics.valueRange() == 0) {
            return ChannelType.FLAT;
        }
        boolean mayBeAuxiliary = scope.detectAuxiliary() && !events.hasTroughs();
        if (mayBeAuxiliary
                && !lfpGroups.containsChannel(c)
                && events.actionPotentialCount() >= thresholds.minActionPotentialCount()) {
            return ChannelType.INTRACELLULAR;
        }
        boolean hasSteadyBaseline = !channelStatistics.hasLfp()
                || channelStatistics.baselineRange()
                        > parameters.lfp().stepBaselineRangeLfpSd() * channelStatistics.lfpSd();
        boolean hasSteps = events.stepCount() >= thresholds.minStepCount() && events.stepCount() > events.peakCount();
        if (mayBeAuxiliary && hasSteadyBaseline && !lfpGroups.containsChannel(c) && hasSteps) {
            return ChannelType.CURRENT;
        }
        if (isSaturated(channelStatistics)) {
            return channelStatistics.valueRange() < medianNoiseSd ? ChannelType.FLAT : ChannelType.SATURATED;
        }
        if (mayBeAuxiliary
                && !events.hasSpikes()
                && lfpGroups.isLowPassed(channelStatistics)
                && lfpGroups.isCorrelatedWithElectrode(statistics[c])) {
            return ChannelType.COPY;
        }
        if (mayBeAuxiliary
                && !lfpGroups.containsChannel(c)
                && !scope.hasPositions()
                && lfpGroups.hasStrongLfp()
                && !lfpGroups.isSimilarToElectrodes(channelStatistics)) {
            if (channelStatistics.hasLfp()) {
                return ChannelType.SLOW_POTENTIAL;
            }
            return channelStatistics.noiseSd() > faults.noisyFactor() * lfpGroups.getMedianNoiseSd()
                    ? ChannelType.NOISY
                    : ChannelType.UNCONNECTED;
        }
        return ChannelType.EXTRACELLULAR;
    }

    private ChannelType classifyByNeighbourNoise(int c, int[] nearest) {
        double[] noiseSds = new double[faults.neighbourCount()];
        int count = 0;
        for (int i = 0; i < nearest.length && count < noiseSds.length; i++) {
            if (types[nearest[i]] == ChannelType.EXTRACELLULAR) {
                noiseSds[count++] = statistics[nearest[i]].noiseSd();
            }
        }
        if (count < faults.minNeighbourCount()) {
            return ChannelType.EXTRACELLULAR;
        }
        // Quantiles other than the median, since noise changes at layer boundaries and faulty channels are clustered.
        noiseSds = Arrays.copyOf(noiseSds, count);
        if (statistics[c].noiseSd()
                > faults.noisyFactor() * Quantiles.selectQuantile(noiseSds, faults.noisyQuantile())) {
            return ChannelType.NOISY;
        }
        return statistics[c].noiseSd() < Quantiles.selectQuantile(noiseSds, faults.flatQuantile()) / faults.flatFactor()
                ? ChannelType.FLAT
                : ChannelType.EXTRACELLULAR;
    }
}
