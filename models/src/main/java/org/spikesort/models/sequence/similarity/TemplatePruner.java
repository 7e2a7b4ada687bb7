package org.spikesort.models.sequence.similarity;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.spikesort.compute.signal.PeakDetector;
import org.spikesort.compute.statistics.Correlogram;
import org.spikesort.models.em.BeamSearch;
import org.spikesort.models.em.Posterior;
import org.spikesort.models.sequence.dictionary.CorrelogramTests;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.LocalCandidates;
import org.spikesort.models.sequence.parameters.DistanceParameters;
import org.spikesort.models.sequence.parameters.IdscParameters;
import org.spikesort.models.sequence.parameters.InferenceParameters;
import org.spikesort.models.sequence.parameters.PruningParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

/** Removes, from the rarest on, the templates that others explain: duplicates, collisions and fragments. */
public final class TemplatePruner {
    private final TemplateDictionary dictionary;
    private final PruningParameters parameters;
    private final ObservedIntervals observedIntervals;
    private final DictionaryElement[] templates;
    private final boolean[] removed;
    private final TemplateComparator comparator;
    private final BeamSearch search;
    private final Posterior posterior = new Posterior();

    public TemplatePruner(TemplateDictionary dictionary, ObservedIntervals observedIntervals) {
        this.dictionary = dictionary;
        this.observedIntervals = observedIntervals;
        templates = dictionary.templates.clone();
        removed = new boolean[templates.length];
        parameters = dictionary.geometry.parameters.pruning();
        comparator = new TemplateComparator(dictionary);
        InferenceParameters inference = dictionary.geometry.parameters.inference();
        search = new BeamSearch(inference.beamWidth(), parameters.collisionMaxTemplateCount(), inference.beamSearch());
    }

    /** Returns the distance, in noise standard deviations, below which two templates of {@code energy} count as one. */
    public static double computeResolution(IdscParameters parameters, float energy) {
        DistanceParameters distance = parameters.distance();
        return energy < parameters.template().lowSnrSquaredNorm()
                ? distance.lowSnrResolutionSd()
                : Math.max(distance.minResolutionSd(), distance.resolutionNormFraction() * Math.sqrt(energy));
    }

    /**
     * Returns the remaining templates. Each has received the spikes of its duplicates, unless only one of the two is
     * newborn.
     */
    public List<DictionaryElement> pruneTemplates() {
        List<Integer> order = new ArrayList<>();
        for (int h = 0; h < templates.length; h++) {
            order.add(h);
        }
        order.sort(Comparator.comparingDouble(h -> templates[h].getSpikeCount()));
        for (int h : order) {
            List<TemplateDistance> distances = comparator.computeDistances(h, templates, removed);
            removed[h] = mergeDuplicate(h, distances) || isCollision(h) || isFragment(h);
        }
        List<DictionaryElement> remaining = new ArrayList<>();
        for (int h = 0; h < templates.length; h++) {
            if (!removed[h]) {
                remaining.add(templates[h]);
            }
        }
        return remaining;
    }

    /** Merges template {@code h} into its nearest duplicate, and returns whether it has one. */
    private boolean mergeDuplicate(int h, List<TemplateDistance> distances) {
        DictionaryElement template = templates[h];
        TemplateDistance nearest = null;
        for (TemplateDistance distance : distances) {
            if ((nearest == null
                            || distance.shapeSquaredDistance() + distance.amplitudeSquaredDistance()
                                    < nearest.shapeSquaredDistance() + nearest.amplitudeSquaredDistance())
                    && isDuplicate(template, templates[distance.other()], distance)) {
                nearest = distance;
            }
        }
        if (nearest == null) {
            return false;
        }
        DictionaryElement other = templates[nearest.other()];
        if (template.newborn() == other.newborn()) {
            List<SpikeObservation> scaled = new ArrayList<>();
            for (SpikeObservation spike : template.spikes()) {
                scaled.add(spike.withAmplitude(spike.amplitude() * nearest.scale()));
            }
            templates[nearest.other()] = DictionaryElement.of(
                    other.waveform(),
                    CorrelogramTests.mergeByTime(other.spikes(), scaled),
                    observedIntervals,
                    other.newborn());
        }
        return true;
    }

    /**
     * Returns whether {@code template} duplicates {@code other}: it gains less than the cost of a cluster, or the two
     * are unresolved, or they have one shape and their trains show one unit.
     */
    private boolean isDuplicate(DictionaryElement template, DictionaryElement other, TemplateDistance distance) {
        double squaredDistance = Math.max(0, distance.shapeSquaredDistance() - template.waveform().errorEnergy)
                + distance.amplitudeSquaredDistance();
        IdscParameters idsc = dictionary.geometry.parameters;
        double spikeCount = template.getSpikeCount();
        if (!idsc.clustering().earnsClusterCost(spikeCount, spikeCount + other.getSpikeCount(), squaredDistance)) {
            return true;
        }
        double resolution = computeResolution(idsc, template.waveform().getEnergy());
        double relativeShapeDistance = distance.shapeSquaredDistance() / (resolution * resolution);
        if (relativeShapeDistance >= 1
                || distance.scale() < parameters.minDuplicateScaleFactor()
                || distance.scale() > parameters.maxDuplicateScaleFactor()) {
            return false;
        }
        double mergeLogOdds = distance.scale() < 1
                ? CorrelogramTests.computeMergeLogOdds(dictionary.geometry, other.train(), template.train())
                : CorrelogramTests.computeMergeLogOdds(dictionary.geometry, template.train(), other.train());
        // A frequent template that is clearly larger than the other takes the largest background spikes from the units.
        if (template.getSignalEnergy() < idsc.template().lowSnrSquaredNorm()
                && template.getSpikeCount() > parameters.guardMinSpikeCount()
                && template.getSignalEnergy() > parameters.guardEnergyRatio() * other.getSignalEnergy()
                && squaredDistance > idsc.clustering().minSquaredDistance()) {
            return false;
        }
        boolean lowSnr = template.getSignalEnergy() < idsc.template().lowSnrSquaredNorm();
        boolean unresolved =
                relativeShapeDistance + distance.amplitudeSquaredDistance() / parameters.amplitudeSquaredDistance() < 1;
        return unresolved
                ? lowSnr
                        || squaredDistance < parameters.indistinctSquaredDistance()
                        || mergeLogOdds > -parameters.vetoNats()
                : mergeLogOdds > parameters.confirmationNats();
    }

    /**
     * Returns whether template {@code h} is mostly time-locked to a stronger template, and so is a missing part of it.
     */
    private boolean isFragment(int h) {
        DictionaryElement template = templates[h];
        for (int g = 0; g < templates.length; g++) {
            Waveform other = templates[g].waveform();
            if (!removed[g]
                    && other.getEnergy() > template.waveform().getEnergy()
                    && template.newborn() == templates[g].newborn()
                    && PeakDetector.isAmong(
                            template.waveform().peakChannel, other.supportChannels, other.supportChannels.length)
                    && CorrelogramTests.countTimeLockedSpikes(
                                    dictionary.geometry, template.train(), templates[g].train())
                            > parameters.fragmentMinSpikeCount()
                                    + parameters.fragmentSpikeFraction() * template.train().length) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether template {@code h}, which was compared last, is a sum of much more frequent templates. */
    private boolean isCollision(int h) {
        Waveform waveform = dictionary.getWaveform(h);
        LocalCandidates candidates = comparator.getCandidates();
        search.search(candidates, posterior);
        int state = posterior.getBestState();
        if (posterior.getActiveCount(state) < 2) {
            return false;
        }
        float[] amplitudes = new float[posterior.getActiveCount(state)];
        search.fit(candidates, posterior, state, amplitudes);
        double residualEnergy = 2 * (waveform.getEnergy() / 2 - posterior.getLogJoint(state)) - waveform.errorEnergy;
        for (int i = 0; i < amplitudes.length; i++) {
            int atom = posterior.getAtom(state, i);
            int k = atom / candidates.shifts();
            DictionaryElement member = templates[candidates.getTemplate(atom)];
            if (member.getSpikeCount() < parameters.collisionRateRatio() * templates[h].getSpikeCount()) {
                return false;
            }
            residualEnergy += 2 * candidates.logOdds(k, 0)
                    - StrictMath.log(1 + candidates.variance(k, 0) * candidates.energies()[atom]);
            residualEnergy -= member.waveform().errorEnergy;
        }
        // On few channels any waveform is some sum of others, but it then occurs more often than they coincide.
        TemplateGeometry geometry = dictionary.geometry;
        long[] first = templates[candidates.getTemplate(posterior.getAtom(state, 0))].train();
        long[] second = templates[candidates.getTemplate(posterior.getAtom(state, 1))].train();
        double maxCount =
                parameters.collisionMarginCount() + Correlogram.countPairs(first, second, geometry.shiftWindow);
        return templates[h].getSpikeCount() < maxCount
                && residualEnergy
                        < parameters.collisionResidualSquaredNorm()
                                + parameters.collisionResidualFraction() * waveform.getEnergy();
    }
}
