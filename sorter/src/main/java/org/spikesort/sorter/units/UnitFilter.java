package org.spikesort.sorter.units;

import java.util.List;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.quality.IsiViolations;
import org.spikesort.sorter.quality.QualityMetrics;
import org.spikesort.sorter.spikes.SpikeTrain;

/** Decides whether a merged train is reported as a unit or as background. */
record UnitFilter(UnitFilterParameters parameters, QualityMetrics metrics) {
    /**
     * Returns whether the entry at {@code index} of the group's {@code candidates} is accepted.
     *
     * @param coincidences the index of the trains of {@code candidates}
     * @param seconds the sorted duration
     */
    boolean acceptsUnit(
            ChannelGroup group, int index, List<MergedUnit> candidates, CoincidenceIndex coincidences, double seconds) {
        MergedUnit unit = candidates.get(index);
        boolean[] isNearby = markNearbyCandidates(group, unit, candidates);
        SpikeTrain train = unit.train();
        int minSpikeCount = train.computeMeanProbability() > parameters.certainProbability()
                ? parameters.minCertainSpikeCount()
                : parameters.minSpikeCount();
        return train.getSpikeCount() >= minSpikeCount
                && isIsolated(train, seconds, group.rateHz())
                && !isSubtractionArtefact(group, unit, candidates, isNearby)
                && !coincidences.followsAtFixedLags(index, other -> isNearby[other], parameters.fixedLags());
    }

    /**
     * Returns, for each of {@code candidates}, whether its peak is on one of the channels nearest to that of {@code
     * unit}.
     */
    private boolean[] markNearbyCandidates(ChannelGroup group, MergedUnit unit, List<MergedUnit> candidates) {
        int[] nearestChannels = group.nearest()[unit.findPeakChannel()];
        boolean[] isNearbyChannel = new boolean[nearestChannels.length];
        for (int n = 0; n < Math.min(parameters.artefactChannelCount(), nearestChannels.length); n++) {
            isNearbyChannel[nearestChannels[n]] = true;
        }
        boolean[] isNearby = new boolean[candidates.size()];
        for (int i = 0; i < isNearby.length; i++) {
            isNearby[i] = isNearbyChannel[candidates.get(i).findPeakChannel()];
        }
        return isNearby;
    }

    /** Returns whether the norm, probability and ISIs of {@code train} distinguish it from background activity. */
    boolean isIsolated(SpikeTrain train, double seconds, double rateHz) {
        double norm = train.computeMeanNorm();
        double probability = train.computeMeanProbability();
        if (norm > parameters.highSnrNormSd()) {
            return probability > parameters.minProbability() || norm > parameters.unconditionalNormSd();
        }
        // A low-SNR train needs a refractory period; otherwise it may be the largest spikes of many distant neurons.
        long[] samples = train.samples();
        IsiViolations violations = IsiViolations.countViolations(samples, seconds, rateHz, metrics.refractory());
        double allowedCount = probability > parameters.lenientProbability()
                ? parameters.lenientViolationCount() + parameters.lenientViolationFraction() * violations.poissonCount()
                : parameters.strictViolationCount() + parameters.strictViolationFraction() * violations.poissonCount();
        return norm > parameters.minNormSd()
                && probability > parameters.minProbability()
                && violations.count() <= allowedCount
                && !metrics.isPeriodic(samples, rateHz);
    }

    /** Returns whether most spikes of {@code unit} coincide with those of much larger neighbours, as residuals do. */
    private boolean isSubtractionArtefact(
            ChannelGroup group, MergedUnit unit, List<MergedUnit> candidates, boolean[] isNearby) {
        SpikeTrain train = unit.train();
        int radius = group.toSampleCount(parameters.artefactRadiusMs());
        boolean[] coincident = new boolean[train.getSpikeCount()];
        boolean[] coincidentInControl = new boolean[train.getSpikeCount()];
        for (int i = 0; i < candidates.size(); i++) {
            MergedUnit other = candidates.get(i);
            if (isNearby[i] && other.meanNormSd() > parameters.artefactNormRatio() * unit.meanNormSd()) {
                train.markCoincidentSpikes(other.train(), 0, radius, coincident);
                train.markCoincidentSpikes(
                        other.train(), parameters.artefactControlShiftRadii() * radius, radius, coincidentInControl);
            }
        }
        int coincidentCount = 0;
        int controlCount = 0;
        for (int i = 0; i < train.getSpikeCount(); i++) {
            coincidentCount += coincident[i] ? 1 : 0;
            controlCount += coincidentInControl[i] ? 1 : 0;
        }
        return coincidentCount - controlCount
                > parameters.maxCoincidentFraction() * (train.getSpikeCount() - controlCount);
    }
}
