package org.spikesort.models.sequence.learning;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.signal.PeakDetector;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.ResidualSolver;
import org.spikesort.models.sequence.inference.SpikeCandidate;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sequence.parameters.LearningParameters;
import org.spikesort.models.sequence.parameters.ReservoirParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.TemporalBasis;
import org.spikesort.models.sequence.template.Waveform;

/** The sufficient statistics of an E-step of convolutional iDSC. */
public final class IdscStatistics implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The statistics of each template. */
    public final List<TemplateStatistics> byTemplate = new ArrayList<>();
    /** The peaks that no single template explains: at {@code 2 * channel} the negative ones, then the positive ones. */
    public final List<SpikeReservoir> residualPeaks = new ArrayList<>();

    public final ObservedIntervals observedIntervals = new ObservedIntervals();
    /** The log joint of the inferred spikes, minus that of the state without spikes. */
    public double freeEnergy;

    public IdscStatistics(TemplateDictionary dictionary, TemporalBasis basis) {
        ReservoirParameters limits = dictionary.geometry.parameters.learning().reservoir();
        double valueCount = limits.totalValueCount() / Math.max(1, dictionary.size());
        int capacity = Math.clamp(
                (long) (valueCount / basis.getMaxFeatureCount()), limits.minCapacity(), limits.maxCapacity());
        for (DictionaryElement template : dictionary.templates) {
            byTemplate.add(new TemplateStatistics(template.waveform(), basis, new SpikeReservoir(capacity, limits)));
        }
        for (int i = 0; i < 2 * dictionary.geometry.channelCount; i++) {
            residualPeaks.add(new SpikeReservoir(dictionary.size() == 0 ? capacity : limits.minCapacity(), limits));
        }
    }

    /** Sorts all spikes by time. It must be called once all batches have been added. */
    public void finish() {
        byTemplate.forEach(template -> template.reservoir.finish());
        residualPeaks.forEach(SpikeReservoir::finish);
    }

    /** Adds the spikes that {@code tile} owns.  */
    public void addSpikes(TemplateDictionary dictionary, ResidualSolver solver, Tile tile, TemporalBasis basis) {
        TemplateGeometry geometry = dictionary.geometry;
        Signal residual = solver.residual;
        int maxChannelCount =
                Math.min(geometry.channelCount, geometry.parameters.waveform().maxSupportChannelCount());
        float[] frames = new float[maxChannelCount * geometry.length];
        for (SpikeCandidate spike : solver.spikes) {
            if (tile.containsSample(spike.startSample + geometry.peakIndex) && !spike.isOutlier()) {
                Waveform waveform = dictionary.getWaveform(spike.template);
                spike.addTo(dictionary, residual, 1);
                addSpike(dictionary, solver, spike, frames, basis);
                for (SpikeCandidate alternative : spike.alternatives) {
                    addSpike(dictionary, solver, alternative, frames, basis);
                }
                spike.addTo(dictionary, residual, -1);
                freeEnergy += spike.amplitude * spike.amplitude * waveform.getEnergy() / 2
                        + dictionary.templates[spike.template].prior().logRate
                        + waveform.logTimingWidth;
            }
        }
        for (SpikeCandidate spike : solver.additionalSpikes) {
            if (tile.containsSample(spike.startSample + geometry.peakIndex)) {
                addSpike(dictionary, solver, spike, frames, basis);
            }
        }
        tile.addTo(observedIntervals);
    }

    private void addSpike(
            TemplateDictionary dictionary,
            ResidualSolver solver,
            SpikeCandidate spike,
            float[] frames,
            TemporalBasis basis) {
        TemplateGeometry geometry = dictionary.geometry;
        LearningParameters parameters = geometry.parameters.learning();

        Signal residual = solver.residual;
        TemplateStatistics templateStatistics = byTemplate.get(spike.template);
        Waveform waveform = dictionary.getWaveform(spike.template);
        float amplitude =
                waveform.computeScore(residual, spike.startSample, spike.phase) / waveform.energies[spike.phase];
        if (!(amplitude > parameters.minAmplitudeFactor() && amplitude < parameters.maxAmplitudeFactor())) {
            return;
        }
        int[] channels = templateStatistics.supportChannels;
        templateStatistics.overlappedCount += spike.overlapped ? 1 : 0;
        // Weak spikes are not subtracted. Those that overlap by chance average out, and the others are parts of this
        // template, or of a neuron without one, that would otherwise never be learned.
        float weakFraction = Math.min(1, parameters.retainedSquaredNorm() / waveform.getEnergy());
        float partnerFraction = Math.max(weakFraction, parameters.weakEnergyFraction());
        boolean hasWeakOverlap = addWeakerSpikes(dictionary, solver, spike, 0, weakFraction, geometry.shiftWindow, 1);
        geometry.extractFrames(residual, channels, spike.startSample, spike.phase, frames);
        float[] features =
                spike.amplitude == 0 ? SpikeObservation.NO_FEATURES : basis.computeFeatures(frames, channels.length);
        float misfit = 0;
        for (int i = 0; i < features.length; i++) {
            float error = features[i] - amplitude * templateStatistics.templateFeatures[i];
            misfit += error * error;
        }
        templateStatistics.reservoir.add(new SpikeObservation(
                residual.start() + spike.startSample + geometry.peakIndex,
                amplitude,
                spike.probability,
                features,
                misfit,
                spike.overlapped));
        boolean hasSmallOverlap =
                addWeakerSpikes(dictionary, solver, spike, weakFraction, partnerFraction, geometry.shiftWindow, 1);
        if (hasSmallOverlap) {
            geometry.extractFrames(residual, channels, spike.startSample, spike.phase, frames);
        }
        // A spike above outlierAmplitudeFactor is weighted by its inverse amplitude.
        float weightFactor = amplitude > parameters.outlierAmplitudeFactor() ? 1 / amplitude : 1;
        templateStatistics.addFrames(frames, spike.probability * weightFactor, amplitude);
        if (spike.amplitude != 0
                && addWeakerSpikes(dictionary, solver, spike, partnerFraction, 1, geometry.shiftWindow / 2, 1)) {
            templateStatistics.addToPartners(frames, -1);
            geometry.extractFrames(residual, channels, spike.startSample, spike.phase, frames);
            templateStatistics.addToPartners(frames, 1);
            templateStatistics.partneredCount++;
            addWeakerSpikes(dictionary, solver, spike, partnerFraction, 1, geometry.shiftWindow / 2, -1);
        }
        if (hasWeakOverlap || hasSmallOverlap) {
            addWeakerSpikes(dictionary, solver, spike, 0, partnerFraction, geometry.shiftWindow, -1);
        }
    }

    /**
     * Adds to the residual {@code sign} times each spike within {@code radius} samples of {@code spike} whose energy is
     * from {@code minFraction} up to {@code maxFraction} of that spike's, and returns whether there is any.
     */
    private static boolean addWeakerSpikes(
            TemplateDictionary dictionary,
            ResidualSolver solver,
            SpikeCandidate spike,
            float minFraction,
            float maxFraction,
            int radius,
            int sign) {
        Waveform waveform = dictionary.getWaveform(spike.template);
        List<SpikeCandidate> spikes = solver.spikes;
        boolean found = false;
        for (int i = solver.findFirstSpikeFrom(spike.startSample - radius);
                i < spikes.size() && spikes.get(i).startSample < spike.startSample + radius;
                i++) {
            SpikeCandidate other = spikes.get(i);
            Waveform weaker = dictionary.getWaveform(other.template);
            if (weaker.getEnergy() >= minFraction * waveform.getEnergy()
                    && weaker.getEnergy() < maxFraction * waveform.getEnergy()
                    && PeakDetector.isAmong(
                            weaker.peakChannel, waveform.supportChannels, waveform.supportChannels.length)) {
                other.addTo(dictionary, solver.residual, sign);
                found = true;
            }
        }
        return found;
    }

    public void addAll(IdscStatistics later) {
        for (int h = 0; h < byTemplate.size(); h++) {
            byTemplate.get(h).addAll(later.byTemplate.get(h));
        }
        for (int i = 0; i < residualPeaks.size(); i++) {
            residualPeaks.get(i).addAll(later.residualPeaks.get(i));
        }
        observedIntervals.addAll(later.observedIntervals);
        freeEnergy += later.freeEnergy;
    }
}
