package org.spikesort.models.sequence.inference;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.em.BeamSearch;
import org.spikesort.models.em.Posterior;
import org.spikesort.models.sequence.dictionary.SpikePrior;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.parameters.InferenceParameters;
import org.spikesort.models.sequence.template.LowRankWaveform;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

/**
 * Holds the spikes that explain a signal, and overwrites the signal with the residual. It solves one local window at a
 * time: the window's spikes are added back, the posterior is computed given all other spikes, and its MAP state is
 * subtracted.
 */
public final class ResidualSolver {
    public final Signal residual;

    /** The factor on the prior amplitude of every template. */
    public final float amplitudeScale;
    /** The subtracted spikes, in time order. */
    public final List<SpikeCandidate> spikes = new ArrayList<>();
    /** Spikes with some posterior probability that are not subtracted and displace no other spike. */
    public final List<SpikeCandidate> additionalSpikes = new ArrayList<>();

    /** Spikes that the MAP state would hold without the refractory prior. */
    final List<SpikeCandidate> refractorySuppressed = new ArrayList<>();

    /** Each template's rate and amplitude trends, evaluated once at the middle of the signal. */
    final float[] logRates;

    final float[] gains;

    private final TemplateDictionary dictionary;
    private final TemplateGeometry geometry;
    private final InferenceParameters parameters;
    private final boolean useRefractoryPrior;
    private final LocalCandidates candidates;
    private final CandidateSelector selector;
    private final BeamSearch search;
    private final Posterior posterior = new Posterior();
    private final List<SpikeCandidate> restoredSpikes = new ArrayList<>();
    private final int[] initialAtoms;
    private final float[] amplitudes;
    /** For each unit, the start sample of its last spike before the window, and of its first spike after it. */
    private final int[] previousSpikeStarts;

    private final int[] nextSpikeStarts;
    /** For each template in the window, the log odds that the refractory prior subtracts. */
    private final float[] penalties;

    /** For each template in the window, whether it skips preselection. */
    private final boolean[] unconditional;

    ResidualSolver(TemplateDictionary dictionary, Signal signal, boolean useRefractoryPrior, float amplitudeScale) {
        this.amplitudeScale = amplitudeScale;
        this.dictionary = dictionary;
        this.useRefractoryPrior = useRefractoryPrior;
        geometry = dictionary.geometry;
        residual = signal;
        candidates = new LocalCandidates(dictionary);
        parameters = geometry.parameters.inference();
        search = new BeamSearch(
                geometry.options.jointStates() ? parameters.beamWidth() : 1,
                parameters.maxJointSpikeCount(),
                parameters.beamSearch());
        selector = new CandidateSelector(parameters);
        unconditional = new boolean[dictionary.size()];
        initialAtoms = new int[parameters.maxJointSpikeCount()];
        amplitudes = new float[parameters.maxJointSpikeCount()];
        previousSpikeStarts = new int[dictionary.size()];
        nextSpikeStarts = new int[dictionary.size()];
        penalties = new float[dictionary.size()];
        logRates = new float[dictionary.size()];
        gains = new float[dictionary.size()];
        long time = signal.start() + signal.length() / 2;
        for (int h = 0; h < gains.length; h++) {
            logRates[h] = dictionary.templates[h].prior().logRateTrend.evaluateAt(time);
            gains[h] = dictionary.templates[h].prior().gain.evaluateAt(time) * amplitudeScale;
        }
    }

    /** Adds {@code spike} to {@link #spikes}, and subtracts it unless its frame starts before the signal. */
    void subtractFixedSpike(SpikeCandidate spike) {
        insertSpike(spikes, spike);
        if (spike.startSample >= 0) {
            spike.addTo(dictionary, residual, -1);
        }
    }

    /** Which templates are candidates. Overlapping spikes can cancel each other's scores, and so fail preselection. */
    enum Scope {
        PRESELECTED,
        /** If the window already holds a spike, also those that match its residual; all of them if there are few. */
        ALL_IF_OCCUPIED,
        ALL
    }

    /** Solves the window of frames around {@code startSample}, with the templates that compete on {@code channel}. */
    void solveWindow(int channel, int startSample, Scope scope) {
        int[] channelTemplates = dictionary.templatesByChannel[channel];
        int peakSample = startSample + geometry.peakIndex;
        if (channelTemplates.length == 0
                || peakSample < geometry.getEdgeSamples()
                || peakSample >= residual.length() - geometry.getEdgeSamples()) {
            return;
        }
        candidates.resetWindow(startSample);
        boolean testResidual = scope == Scope.ALL_IF_OCCUPIED && isWindowOccupied(channelTemplates);
        for (int template : channelTemplates) {
            unconditional[template] = scope == Scope.ALL
                    || (testResidual
                            && (channelTemplates.length <= parameters.maxUnselectedCount()
                                    || candidates.passesDetector(
                                            residual, template, computeMinScore(template, gains[template]))));
        }
        restoreSpikes(channelTemplates);
        List<SpikeCandidate> mapSpikes = searchWindow(channelTemplates, startSample);
        fitVariation(mapSpikes, channelTemplates, startSample);
        mapSpikes.forEach(spike -> describeSpike(spike, mapSpikes, startSample));
    }

    /**
     * Subtracts the variation of {@code mapSpikes}. The search takes templates as rigid, so it explains the variation
     * of a large spike by small ones; those are therefore inferred again, after that variation has been fitted.
     */
    private void fitVariation(List<SpikeCandidate> mapSpikes, int[] channelTemplates, int startSample) {
        float varyingEnergy = 0;
        float minEnergy = Float.POSITIVE_INFINITY;
        for (SpikeCandidate spike : mapSpikes) {
            Waveform waveform = dictionary.getWaveform(spike.template);
            varyingEnergy = Math.max(varyingEnergy, waveform.variation.getModeCount() > 0 ? waveform.getEnergy() : 0);
            minEnergy = Math.min(minEnergy, waveform.getEnergy());
        }
        float maxPartnerEnergy = parameters.variation().partnerEnergyFraction() * varyingEnergy;
        if (minEnergy < maxPartnerEnergy && geometry.options.jointStates()) {
            mapSpikes.removeIf(spike -> dictionary.getWaveform(spike.template).getEnergy() < maxPartnerEnergy);
            mapSpikes.forEach(spike -> spike.finalised = true);
            restoreSpikes(channelTemplates);
            mapSpikes.forEach(this::refitSpike);
            mapSpikes.forEach(spike -> spike.finalised = false);
            candidates.resetWindow(startSample);
            Arrays.fill(unconditional, false);
            mapSpikes.addAll(searchWindow(channelTemplates, startSample));
        }
        if (varyingEnergy > 0) {
            mapSpikes.forEach(this::refitSpike);
        }
    }

    /** Fits the amplitude and the variation of {@code spike} to the residual, if its template varies. */
    private void refitSpike(SpikeCandidate spike) {
        Waveform waveform = dictionary.getWaveform(spike.template);
        if (waveform.variation.getModeCount() > 0) {
            if (spike.variation.length > 0) {
                waveform.variation.addTo(residual, spike.startSample, spike.phase, spike.variation, 1);
            }
            float change = waveform.computeScore(residual, spike.startSample, spike.phase) / waveform.getEnergy();
            spike.amplitude += change;
            waveform.addTo(residual, spike.startSample, spike.phase, -change);
            spike.variation = waveform.variation.fitCoefficients(residual, spike.startSample, spike.phase);
            waveform.variation.addTo(residual, spike.startSample, spike.phase, spike.variation, -1);
        }
    }

    /** Subtracts the MAP state of the window, whose spikes must have been restored, and returns its spikes. */
    private List<SpikeCandidate> searchWindow(int[] channelTemplates, int startSample) {
        findAdjacentSpikes(channelTemplates, startSample);

        int initialAtomCount = 0;
        for (int template : channelTemplates) {
            SpikeCandidate restored = findRestoredSpike(template);
            if (restored == null) {
                preselectTemplate(template, startSample, unconditional[template]);
            } else if (preselectTemplate(template, restored.startSample, true)
                    && initialAtomCount < initialAtoms.length) {
                initialAtoms[initialAtomCount++] = candidates.getAtom(restored);
            }
        }
        selector.selectCandidates(candidates, initialAtoms, initialAtomCount);
        search.search(candidates, initialAtoms, initialAtomCount, posterior);
        posterior.normalise(0);
        return subtractMapState();
    }

    private boolean isWindowOccupied(int[] channelTemplates) {
        int end = findFirstSpikeFrom(candidates.getFirstStartSample() + geometry.shiftWindow);
        for (int i = findFirstSpikeFrom(candidates.getFirstStartSample()); i < end; i++) {
            if (Arrays.binarySearch(channelTemplates, spikes.get(i).template) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** Returns the score that preselects {@code template}, if its spikes are expected to have {@code amplitude}. */
    private float computeMinScore(int template, float amplitude) {
        float energy = dictionary.getWaveform(template).getEnergy();
        return Math.max(
                parameters.preselectionScoreFraction() * amplitude * energy,
                parameters.preselectionScoreSd() * (float) Math.sqrt(energy));
    }

    private void restoreSpikes(int[] channelTemplates) {
        restoredSpikes.clear();
        for (int i = findFirstSpikeFrom(candidates.getFirstStartSample());
                geometry.options.jointStates() && i < spikes.size(); ) {
            SpikeCandidate spike = spikes.get(i);
            if (spike.startSample >= candidates.getFirstStartSample() + geometry.shiftWindow) {
                break;
            }
            if (!spike.finalised && Arrays.binarySearch(channelTemplates, spike.template) >= 0) {
                spike.addTo(dictionary, residual, 1);
                restoredSpikes.add(spikes.remove(i));
            } else {
                i++;
            }
        }
        removeWindowSpikes(additionalSpikes, channelTemplates);
        removeWindowSpikes(refractorySuppressed, channelTemplates);
    }

    private void removeWindowSpikes(List<SpikeCandidate> unsubtracted, int[] channelTemplates) {
        int from = findFirstFrom(unsubtracted, candidates.getFirstStartSample());
        for (int i = findFirstFrom(unsubtracted, candidates.getFirstStartSample() + geometry.shiftWindow) - 1;
                i >= from;
                i--) {
            if (Arrays.binarySearch(channelTemplates, unsubtracted.get(i).template) >= 0) {
                unsubtracted.remove(i);
            }
        }
    }

    private @Nullable SpikeCandidate findRestoredSpike(int template) {
        for (int i = 0; i < restoredSpikes.size(); i++) {
            if (restoredSpikes.get(i).template == template) {
                return restoredSpikes.get(i);
            }
        }
        return null;
    }

    private void findAdjacentSpikes(int[] channelTemplates, int startSample) {
        int maxIsi = SpikePrior.getMaxIsiSamples(geometry);
        for (int template : channelTemplates) {
            previousSpikeStarts[dictionary.units[template]] = startSample - 4 * maxIsi;
            nextSpikeStarts[dictionary.units[template]] = startSample + 4 * maxIsi;
        }
        for (int i = findFirstSpikeFrom(startSample - maxIsi);
                i < spikes.size() && spikes.get(i).startSample < startSample + maxIsi;
                i++) {
            SpikeCandidate spike = spikes.get(i);
            int unit = dictionary.units[spike.template];
            if (spike.startSample < startSample) {
                previousSpikeStarts[unit] = spike.startSample;
            } else {
                nextSpikeStarts[unit] = Math.min(nextSpikeStarts[unit], spike.startSample);
            }
        }
    }

    private boolean preselectTemplate(int template, int startSample, boolean skipPreselection) {
        SpikePrior prior = dictionary.templates[template].prior();
        int previousStart = previousSpikeStarts[dictionary.units[template]];
        int nextStart = nextSpikeStarts[dictionary.units[template]];
        int bin = SpikePrior.findIsiBin(geometry, startSample - previousStart);
        // A spike here also shortens the ISI before the unit's next spike.
        int followingBin = SpikePrior.findIsiBin(geometry, nextStart - startSample);
        int undividedBin = SpikePrior.findIsiBin(geometry, nextStart - previousStart);
        float logRate = computeLogRate(template, bin, followingBin, undividedBin, useRefractoryPrior);
        penalties[template] = computeLogRate(template, bin, followingBin, undividedBin, false) - logRate;
        float meanAmplitude = gains[template] * prior.recovery[bin];
        float minScore = skipPreselection ? 0 : computeMinScore(template, meanAmplitude);
        if (!candidates.preselectTemplate(
                residual,
                template,
                minScore,
                logRate,
                meanAmplitude,
                amplitudeScale * amplitudeScale * prior.variance[bin])) {
            return false;
        }
        candidates.excludeShifts(previousStart, previousStart + geometry.getDeadTimeSamples());
        candidates.excludeShifts(nextStart - geometry.getDeadTimeSamples(), nextStart);
        return true;
    }

    /**
     * Returns the log rate of a spike that divides an ISI, given the bins of the two parts and of the undivided ISI.
     */
    private float computeLogRate(
            int template, int precedingBin, int followingBin, int undividedBin, boolean withRefractoryPrior) {
        SpikePrior prior = dictionary.templates[template].prior();
        return logRates[template]
                + prior.getLogHazard(precedingBin, withRefractoryPrior)
                + prior.getLogHazard(followingBin, withRefractoryPrior)
                - prior.getLogHazard(undividedBin, withRefractoryPrior);
    }

    private List<SpikeCandidate> subtractMapState() {
        int state = posterior.getBestState();
        SpikeCandidate[] mapSpikes = new SpikeCandidate[posterior.getActiveCount(state)];
        search.fit(candidates, posterior, state, amplitudes);
        for (int i = 0; i < mapSpikes.length; i++) {
            SpikeCandidate spike = candidates.createSpike(posterior.getAtom(state, i));
            spike.amplitude = amplitudes[i];
            int candidate = posterior.getAtom(state, i) / candidates.shifts();
            spike.amplitudeErrorSd = (spike.amplitude - candidates.value(candidate, 0))
                    / (float) Math.sqrt(candidates.variance(candidate, 0));
            subtractFixedSpike(spike);
            mapSpikes[i] = spike;
        }
        Marginals.assignProbabilities(dictionary, candidates, posterior, mapSpikes, additionalSpikes);
        if (useRefractoryPrior) {
            Marginals.addRefractorySuppressed(candidates, posterior, penalties, refractorySuppressed);
        }
        return new ArrayList<>(Arrays.asList(mapSpikes));
    }

    /** Records the residual score of {@code spike}, and its overlap with the other {@code mapSpikes} of its window. */
    private void describeSpike(SpikeCandidate spike, List<SpikeCandidate> mapSpikes, int startSample) {
        // An off-centre spike was solved without the shifts and overlapping spikes on its outer side.
        boolean offCentre =
                Math.abs(spike.startSample - startSample) > geometry.shiftWindow / parameters.offCentreDivisor();
        spike.residualScore = offCentre ? Float.NaN : computeResidualScore(spike);
        spike.residualEnergy = computeResidualEnergy(spike);
        double minOverlapEnergy = geometry.parameters.template().lowSnrSquaredNorm()
                + parameters.overlapEnergyFraction()
                        * dictionary.getWaveform(spike.template).getEnergy();
        for (SpikeCandidate other : mapSpikes) {
            spike.hasCollision |=
                    other != spike && Math.abs(other.startSample - spike.startSample) <= geometry.getDeadTimeSamples();
            spike.overlapped |=
                    other != spike && dictionary.getWaveform(other.template).getEnergy() > minOverlapEnergy;
        }
    }

    /** Returns whether the residual around {@code spike} has changed enough to solve its window again. */
    boolean isStale(SpikeCandidate spike) {
        // On few channels, a sum of wrong templates can imitate a spike together with the flank of a later one.
        float maxEnergyChange = spike.hasCollision && !geometry.isProbe()
                ? parameters.staleCollisionSquaredNorm()
                : Math.max(
                        parameters.staleSquaredNorm(),
                        parameters.staleEnergyFraction()
                                * dictionary.getWaveform(spike.template).getEnergy());
        return !(Math.abs(computeResidualScore(spike) - spike.residualScore) < parameters.staleScoreSd())
                || Math.abs(spike.residualEnergy - computeResidualEnergy(spike)) > maxEnergyChange;
    }

    private float computeResidualEnergy(SpikeCandidate spike) {
        return dictionary.getWaveform(spike.template).detector.computeSupportEnergy(residual, spike.startSample);
    }

    /** Returns the residual's score on the detector of the spike's template, in noise standard deviations. */
    private float computeResidualScore(SpikeCandidate spike) {
        LowRankWaveform detector = dictionary.getWaveform(spike.template).detector;
        return detector.computeScore(residual, detector.channels, spike.startSample);
    }

    /** Returns the index of the first of {@link #spikes} that starts at or after {@code startSample}. */
    public int findFirstSpikeFrom(int startSample) {
        return findFirstFrom(spikes, startSample);
    }

    /** Inserts {@code spike} into {@code spikes}, which are in time order. */
    static void insertSpike(List<SpikeCandidate> spikes, SpikeCandidate spike) {
        spikes.add(findFirstFrom(spikes, spike.startSample), spike);
    }

    private static int findFirstFrom(List<SpikeCandidate> spikes, int startSample) {
        int low = 0;
        int high = spikes.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (spikes.get(middle).startSample < startSample) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
