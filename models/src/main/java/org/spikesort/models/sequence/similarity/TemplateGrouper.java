package org.spikesort.models.sequence.similarity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.spikesort.models.sequence.dictionary.CorrelogramTests;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.parameters.MergeParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;

/** Groups into units the templates that are variants of one waveform: similar in shape, and never active together. */
public final class TemplateGrouper {
    /**
     * Two similar templates that may belong to one unit.
     *
     * @param larger the template with the higher energy
     * @param logOdds of one unit against two, from the waveforms, before the correlogram tests
     * @param maxRefractoryNats upper limit of the evidence from a common refractory period
     */
    private record Link(int larger, int smaller, double logOdds, double maxRefractoryNats) {}

    private final TemplateDictionary dictionary;
    private final TemplateGeometry geometry;
    private final MergeParameters parameters;
    private final long[][] trains;
    private final IntBinaryOperator ambiguousCounts;

    /**
     * Creates a grouper.
     *
     * @param trains for each template, its spike times in increasing order, in samples of the dictionary's rate
     * @param ambiguousCounts returns the number of spikes that are ambiguous between two templates
     */
    public TemplateGrouper(TemplateDictionary dictionary, long[][] trains, IntBinaryOperator ambiguousCounts) {
        this.dictionary = dictionary;
        this.trains = trains;
        this.ambiguousCounts = ambiguousCounts;
        geometry = dictionary.geometry;
        parameters = geometry.parameters.merge();
    }

    /**
     * Returns {@code dictionary} with its units assigned from the spikes of learning, and each prior fitted to the
     * whole train of its unit.
     */
    public static TemplateDictionary groupTemplates(
            TemplateDictionary dictionary, ObservedIntervals observedIntervals) {
        DictionaryElement[] templates = dictionary.templates;
        long[][] trains = Arrays.stream(templates).map(DictionaryElement::train).toArray(long[][]::new);
        IntBinaryOperator ambiguousCounts = (a, b) -> CorrelogramTests.countAmbiguousSpikes(
                dictionary.geometry, templates[a].spikes(), templates[b].spikes());
        long[][] unitTrains = trains.clone();
        int[] units = new TemplateGrouper(dictionary, trains, ambiguousCounts)
                .mergeLinkedTemplates(observedIntervals.getSampleCount(), unitTrains);
        List<DictionaryElement> fitted = new ArrayList<>();
        for (int h = 0; h < units.length; h++) {
            fitted.add(templates[h].withPrior(templates[h].spikes(), unitTrains[units[h]], observedIntervals));
        }
        return new TemplateDictionary(dictionary.geometry, fitted, units);
    }

    /**
     * Returns the unit of each template, which is identified by the index of one of its templates.
     *
     * @param sampleCount the duration in which the trains were observed
     */
    public int[] assignUnits(long sampleCount) {
        return mergeLinkedTemplates(sampleCount, trains.clone());
    }

    /**
     * Returns the unit of each template, and replaces the entry of {@code unitTrains} at a unit's index by its train.
     */
    private int[] mergeLinkedTemplates(long sampleCount, long[][] unitTrains) {
        int[] units = TemplateDictionary.createIndexRange(trains.length);
        for (Link link : findLinks(sampleCount)) {
            int a = units[link.larger()];
            int b = units[link.smaller()];
            // A rare template between two frequent units is no evidence that they are one.
            int linkCount = Math.min(trains[link.larger()].length, trains[link.smaller()].length);
            if (a == b
                    || Math.min(unitTrains[a].length, unitTrains[b].length)
                            > parameters.maxUnitToLinkRatio() * linkCount) {
                continue;
            }
            double refractoryNats = CorrelogramTests.countCoincidences(geometry, unitTrains[a], unitTrains[b])
                    .computeMergeLogOdds(geometry.parameters.correlogram());

            double logOdds = link.logOdds()
                    + Math.min(refractoryNats, link.maxRefractoryNats())
                    + CorrelogramTests.computeSequenceLogOdds(geometry, unitTrains[a], unitTrains[b]);
            if (logOdds > 0) {
                long[] mergedTrain = Arrays.copyOf(unitTrains[a], unitTrains[a].length + unitTrains[b].length);
                System.arraycopy(unitTrains[b], 0, mergedTrain, unitTrains[a].length, unitTrains[b].length);
                Arrays.sort(mergedTrain);
                unitTrains[a] = mergedTrain;
                for (int h = 0; h < units.length; h++) {
                    units[h] = units[h] == b ? a : units[h];
                }
            }
        }
        return units;
    }

    /**
     * Returns the most evidence that a common refractory period may give. Low-SNR spikes are missed near any larger
     * spike, which imitates one; and clearly different shapes, such as simple and complex spikes, are separate units.
     */
    private double computeMaxRefractoryNats(int h, TemplateDistance distance) {
        if (isLowSnr(h) || isLowSnr(distance.other())) {
            return 0;
        }
        return parameters.refractoryNatsAtUnitDistance() / Math.sqrt(1 + distance.shapeSquaredDistance());
    }

    private boolean isLowSnr(int template) {
        return dictionary.templates[template].getSignalEnergy()
                < geometry.parameters.template().lowSnrSquaredNorm();
    }

    /** Returns the pairs of similar templates, by decreasing log odds. */
    private List<Link> findLinks(long sampleCount) {
        TemplateComparator comparator = new TemplateComparator(dictionary);
        boolean[] excluded = new boolean[dictionary.size()];
        for (int h = 0; h < excluded.length; h++) {
            excluded[h] = trains[h].length == 0 || CorrelogramTests.isEpisode(geometry, trains[h], sampleCount);
        }
        List<Link> links = new ArrayList<>();
        for (int h = 0; h < dictionary.size(); h++) {
            for (TemplateDistance distance : comparator.computeDistances(h)) {
                int g = distance.other();
                double relativeDistance = distance.computeRelativeDistance(dictionary.getWaveform(h));
                if (relativeDistance < 1 - parameters.minExplainedFraction() && !excluded[h] && !excluded[g]) {
                    // A transient template is often a drifting unit. On few channels, however, distinct units are too
                    // often similar for that to count.
                    boolean isTransient = geometry.isProbe()
                            && dictionary
                                    .templates[h]
                                    .prior()
                                    .isTransient(geometry.parameters.prior().trend());
                    double logOdds = (isTransient ? parameters.transientPriorNats() : parameters.priorNats())
                            - parameters.distanceCostNats() * relativeDistance
                            + computeContinuityLogOdds(h, distance);
                    boolean larger = dictionary.getWaveform(h).getEnergy()
                            > dictionary.getWaveform(g).getEnergy();
                    double maxRefractoryNats = computeMaxRefractoryNats(h, distance);
                    links.add(
                            larger
                                    ? new Link(h, g, logOdds, maxRefractoryNats)
                                    : new Link(g, h, logOdds, maxRefractoryNats));
                }
            }
        }
        links.sort(Comparator.comparingDouble(link -> -link.logOdds()));
        return links;
    }

    /**
     * Returns the log-likelihood ratio that the spikes of two templates form one mode against two. It counts the spikes
     * that are ambiguous between them: a single mode is densest there, and two modes have a gap.
     */
    private double computeContinuityLogOdds(int h, TemplateDistance distance) {
        MergeParameters.Continuity continuity = parameters.continuity();
        if (isLowSnr(h) || isLowSnr(distance.other())) {
            return -continuity.maxEvidenceNats();
        }
        double separation = Math.sqrt(1 + distance.shapeSquaredDistance() + distance.amplitudeSquaredDistance());
        boolean countsOutliers = separation > continuity.maxTetrodeDistanceSd() && !geometry.isProbe();
        // A spike within this distance of the decision boundary is ambiguous.
        double ambiguousHalfWidth = continuity.ambiguousLogOddsNats() / separation;
        double spikeCount = 2 * Math.sqrt((double) trains[h].length * trains[distance.other()].length);
        double decay = StrictMath.exp(-separation * separation / continuity.twoModeDecaySquaredDistance());
        double twoModeCount = continuity.outlierSpikeCount()
                + spikeCount * 2 * ambiguousHalfWidth * continuity.twoModeDensityFactor() * decay;
        double oneModeCount = Math.max(
                twoModeCount, spikeCount * 2 * ambiguousHalfWidth * continuity.oneModeDensityFactor() / separation);
        int ambiguousCount = ambiguousCounts.applyAsInt(h, distance.other());
        double evidence = ambiguousCount * StrictMath.log(oneModeCount / twoModeCount) - (oneModeCount - twoModeCount);
        // Two very close modes leave no gap, but distinct units are seldom so similar.
        double closeness = Math.clamp(continuity.closeDistanceSd() - separation, 0, continuity.closeRangeSd());
        return Math.clamp(evidence, -continuity.maxPenaltyNats(), countsOutliers ? 0 : continuity.maxEvidenceNats())
                + continuity.closeNatsPerSd() * closeness;
    }
}
