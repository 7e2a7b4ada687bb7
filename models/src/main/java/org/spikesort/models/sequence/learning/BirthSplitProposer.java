package org.spikesort.models.sequence.learning;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.cluster.DivisiveClustering;
import org.spikesort.models.sequence.dictionary.CorrelogramTests;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.parameters.BirthSplitParameters;
import org.spikesort.models.sequence.similarity.TemplatePruner;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.TemporalBasis;
import org.spikesort.models.sequence.template.Waveform;

/** Proposes templates by clustering residual peaks (a birth) or the spikes of one template (a split). */
public final class BirthSplitProposer {
    private final TemporalBasis basis;
    private final TemplateGeometry geometry;
    private final BirthSplitParameters parameters;
    private final ObservedIntervals observedIntervals;
    private final int[] supportChannels;
    private final SpikeReservoir reservoir;

    /** The spikes that have features, which are the points that are clustered. */
    private final List<SpikeObservation> spikes = new ArrayList<>();

    private BirthSplitProposer(
            TemporalBasis basis, ObservedIntervals observedIntervals, int[] supportChannels, SpikeReservoir reservoir) {
        this.reservoir = reservoir;
        this.basis = basis;
        this.observedIntervals = observedIntervals;
        this.supportChannels = supportChannels;
        geometry = basis.geometry;
        parameters = geometry.parameters.birthSplit();
        for (SpikeObservation spike : reservoir.getSpikes()) {
            if (spike.hasFeatures()) {
                spikes.add(spike);
            }
        }
    }

    /**
     * Returns a template for each compact cluster of the {@code residualPeaks} of {@code channel}, unless it is rare
     * and weak.
     */
    public static List<DictionaryElement> proposeBirths(
            TemporalBasis basis, ObservedIntervals observedIntervals, int channel, SpikeReservoir residualPeaks) {
        int[] channels = basis.geometry.getNearestChannels(channel, basis.featureChannelCount);
        // The peaks in a burst are mostly collisions, which blur the clusters.
        SpikeReservoir isolated = selectIsolatedSpikes(residualPeaks);
        double minCount = basis.geometry.parameters.birthSplit().minIsolatedFraction()
                * residualPeaks.getSpikes().stream()
                        .filter(SpikeObservation::hasFeatures)
                        .count();
        List<DictionaryElement> births = isolated.getSpikes().size() >= minCount
                        && basis.geometry.nearestChannels[channel].length
                                <= basis.geometry.parameters.template().maxTetrodeChannelCount()
                ? proposeBirths(basis, observedIntervals, channels, isolated)
                : List.of();
        return births.isEmpty() ? proposeBirths(basis, observedIntervals, channels, residualPeaks) : births;
    }

    private static SpikeReservoir selectIsolatedSpikes(SpikeReservoir spikes) {
        return spikes.selectSpikes(spike -> spike.hasFeatures() && !spike.overlapped());
    }

    /**
     * Returns the births from those spikes of a removed template that no other spike overlapped. A template that two
     * neurons share needs partners to fit one of them, and so resembles a template of collisions.
     */
    public static List<DictionaryElement> proposeSuccessors(
            TemporalBasis basis, ObservedIntervals observedIntervals, TemplateStatistics removed) {
        return proposeBirths(
                basis, observedIntervals, removed.supportChannels, selectIsolatedSpikes(removed.reservoir));
    }

    private static List<DictionaryElement> proposeBirths(
            TemporalBasis basis, ObservedIntervals observedIntervals, int[] channels, SpikeReservoir residualPeaks) {
        List<DictionaryElement> templates = new ArrayList<>();
        BirthSplitParameters parameters = basis.geometry.parameters.birthSplit();
        if (residualPeaks.getSpikes().size() < parameters.minSpikeCount()) {
            return templates;
        }
        BirthSplitProposer proposer = new BirthSplitProposer(basis, observedIntervals, channels, residualPeaks);
        DivisiveClustering clustering = proposer.createClustering(proposer.collectFeatures());
        double noisePeakCount =
                parameters.noisePeakRateHz() / 1000 * observedIntervals.getSampleCount() / basis.geometry.samplesPerMs;
        float minRareNorm =
                basis.geometry.parameters.learning().residualPeaks().thresholdSd() + parameters.rareNormMarginSd();
        for (int[] members : clustering.findClusters()) {
            float[] mean = clustering.computeMean(members);
            double signalEnergy = computeEnergy(mean) - (double) mean.length / members.length;
            boolean rare = members.length < parameters.minSpikeCount() + parameters.noisePeakFactor() * noisePeakCount;
            if (proposer.isCompact(clustering, members, mean) && !(rare && Math.sqrt(signalEnergy) < minRareNorm)) {
                templates.add(proposer.createTemplate(
                        clustering, members, new float[proposer.supportChannels.length * basis.geometry.length], true));
            }
        }
        return templates;
    }

    /**
     * Returns the templates into which the spikes of {@code parent} divide, or {@code parent} itself, each with its
     * variation.
     *
     * @param allowHalving whether a wide cluster with one mode is halved. Only a further E-step shows whether the
     *     halves are one unit
     */
    public static List<DictionaryElement> proposeSplits(
            TemporalBasis basis,
            ObservedIntervals observedIntervals,
            TemplateStatistics templateStatistics,
            DictionaryElement parent,
            boolean allowHalving) {
        BirthSplitProposer proposer = new BirthSplitProposer(
                basis, observedIntervals, templateStatistics.supportChannels, templateStatistics.reservoir);
        BirthSplitParameters parameters = proposer.parameters;
        if (proposer.spikes.size() < 2 * parameters.minSpikeCount() || templateStatistics.isIncomplete()) {
            return List.of(parent);
        }
        DivisiveClustering clustering = proposer.createClustering(proposer.removeExpectedAmplitude(parent));
        List<int[]> clusters = new ArrayList<>();
        for (int[] members : clustering.findClusters()) {
            float[] mean = clustering.computeMean(members);
            if (proposer.isCompact(clustering, members, mean)) {
                boolean mixture = computeEnergy(mean)
                                > basis.geometry.parameters.template().lowSnrSquaredNorm()
                        && proposer.isMixture(members);
                double resolution = TemplatePruner.computeResolution(basis.geometry.parameters, computeEnergy(mean));
                List<int[]> halves = mixture ? clustering.splitMixture(members) : List.of();
                if (halves.isEmpty() && allowHalving) {
                    halves = mixture
                            ? clustering.halveCluster(members, parameters.mixtureSplitDistanceSd(), false)
                            : clustering.halveCluster(
                                    members, parameters.shapeSplitResolutionFactor() * resolution, true);
                }
                clusters.addAll(halves.isEmpty() ? List.of(members) : halves);
            }
        }
        if (clusters.size() <= 1) {
            int[] members = clusters.isEmpty()
                    ? TemplateDictionary.createIndexRange(proposer.spikes.size())
                    : clusters.getFirst();
            return List.of(parent.withWaveform(VariationEstimator.addVariation(
                    parent.waveform(), basis, proposer.supportChannels, clustering, members)));
        }
        List<DictionaryElement> templates = new ArrayList<>();
        for (int i = 0; i < clusters.size(); i++) {
            templates.add(
                    proposer.createTemplate(clustering, clusters.get(i), templateStatistics.computeMean(1), false));
        }
        return List.copyOf(templates);
    }

    /** Returns whether the spikes of {@code members} violate the refractory period too often to be one unit. */
    private boolean isMixture(int[] members) {
        long[] train = new long[members.length];
        for (int i = 0; i < train.length; i++) {
            train[i] = spikes.get(members[i]).time();
        }
        // An autocorrelogram counts each pair twice.
        double logOdds = CorrelogramTests.countCoincidences(geometry, train, train)
                        .computeMergeLogOdds(geometry.parameters.correlogram())
                / 2;
        return logOdds < -parameters.violationEvidenceNats();
    }

    private float[][] collectFeatures() {
        float[][] points = new float[spikes.size()][];
        for (int i = 0; i < points.length; i++) {
            points[i] = spikes.get(i).features();
        }
        return points;
    }

    /** Returns the features minus the amplitude changes that the prior of {@code template} predicts. */
    private float[][] removeExpectedAmplitude(DictionaryElement template) {
        float[][] points = collectFeatures();
        float[] mean = DivisiveClustering.computeMean(points, TemplateDictionary.createIndexRange(points.length));
        for (int i = 0; i < points.length; i++) {
            float expectedAmplitude = template.prior()
                    .computeMeanAmplitude(geometry, spikes.get(i).time(), template.train());
            points[i] = points[i].clone();
            Kernels.BEST.addScaled(points[i], 0, mean.length, mean, 0, 1 - expectedAmplitude);
        }
        return points;
    }

    private DivisiveClustering createClustering(float[][] points) {
        return new DivisiveClustering(
                points, parameters.minSpikeCount(), basis::computeTimeDerivative, geometry.parameters.clustering());
    }

    /** Returns whether a cluster's shape varies little enough for one waveform, as opposed to assorted collisions. */
    private boolean isCompact(DivisiveClustering clustering, int[] members, float[] mean) {
        double energyFraction = members.length > parameters.largeClusterSpikeCount()
                ? parameters.largeClusterScatterFraction()
                : parameters.smallClusterScatterFraction();
        return clustering.computeScatter(members)
                < parameters.scatterNoiseFactor() * mean.length
                        + parameters.scatterSquaredNorm()
                        + energyFraction * computeEnergy(mean);
    }

    /**
     * Returns the template of a cluster: {@code parentFrames}, zero for a birth, corrected by the cluster's mean
     * features.
     */
    private DictionaryElement createTemplate(
            DivisiveClustering clustering, int[] members, float[] parentFrames, boolean newborn) {
        float[] mean = DivisiveClustering.computeMean(collectFeatures(), members);
        float[] parentFeatures = basis.computeFeatures(parentFrames, supportChannels.length);
        float scale = dot(mean, parentFeatures) / (computeEnergy(parentFeatures) + 1e-6f);
        float[] frames = new float[parentFrames.length];
        Kernels.BEST.addScaled(frames, 0, frames.length, parentFrames, 0, scale);
        basis.addReconstruction(frames, parentFeatures, -scale);
        basis.addReconstruction(frames, mean, 1);
        Waveform waveform = Waveform.fitToMean(geometry, supportChannels, frames, members.length);
        return DictionaryElement.of(
                VariationEstimator.addVariation(waveform, basis, supportChannels, clustering, members),
                collectSpikes(members, mean),
                observedIntervals,
                newborn);
    }

    /**
     * Returns the spikes of the cluster {@code members}, with amplitudes relative to its {@code mean}. A spike without
     * features goes with the last regularly sampled one, which preserves each cluster's rate over time.
     */
    private List<SpikeObservation> collectSpikes(int[] members, float[] mean) {
        List<SpikeObservation> clusterSpikes = new ArrayList<>();
        float energy = computeEnergy(mean);
        int pointIndex = 0;
        int memberIndex = 0;
        float lastAmplitude = Float.NaN;
        for (SpikeObservation spike : reservoir.getSpikes()) {
            if (spike.hasFeatures()) {
                float amplitude = Float.NaN;
                if (memberIndex < members.length && members[memberIndex] == pointIndex) {
                    memberIndex++;
                    amplitude = dot(spike.features(), mean) / energy;
                    clusterSpikes.add(spike.withAmplitude(amplitude));
                }
                pointIndex++;
                lastAmplitude = reservoir.isRegularlySampled(spike) ? amplitude : lastAmplitude;
            } else if (!reservoir.isRegularlySampled(spike) && !Float.isNaN(lastAmplitude)) {
                clusterSpikes.add(spike.withAmplitude(lastAmplitude));
            }
        }
        return clusterSpikes;
    }

    private static float computeEnergy(float[] features) {
        return dot(features, features);
    }

    private static float dot(float[] a, float[] b) {
        return Kernels.BEST.dot(a, 0, b, 0, a.length);
    }
}
