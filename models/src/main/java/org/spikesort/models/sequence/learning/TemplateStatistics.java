package org.spikesort.models.sequence.learning;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.parameters.LearningParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.TemporalBasis;
import org.spikesort.models.sequence.template.Waveform;

/**
 * The sufficient statistics of one template: its spikes, each weighted by its posterior. Overlapping spikes are
 * subtracted, except weak ones.
 */
public final class TemplateStatistics implements Serializable {
    private static final long serialVersionUID = 1L;

    private final LearningParameters parameters;

    /** The channels that are summed, by increasing distance from the template's peak channel. */
    final int[] supportChannels;

    final SpikeReservoir reservoir;

    /** The features of the template itself. */
    final float[] templateFeatures;

    private final float[] sum;

    /** The mean over time of each channel of the template that the E-step used. */
    private final float[] previousOffsets;

    /** What the <em>partners</em>, the slightly weaker spikes that overlap the template's own, would add to the sum. */
    private float[] partnerSum = {};
    /** The number of spikes that have a partner. */
    int partneredCount;

    private double weightedAmplitudeSum;
    /** The number of spikes that overlap another that is not much weaker. */
    public int overlappedCount;

    TemplateStatistics(Waveform waveform, TemporalBasis basis, SpikeReservoir reservoir) {
        TemplateGeometry geometry = waveform.geometry;
        this.reservoir = reservoir;
        supportChannels = waveform.supportChannels;
        float[] frames = waveform.copyFrames(supportChannels);
        templateFeatures = basis.computeFeatures(frames, supportChannels.length);
        previousOffsets = computeOffsets(frames);
        parameters = geometry.parameters.learning();
        sum = new float[supportChannels.length * geometry.length];
    }

    /** Adds the {@code frames} of a spike of {@code amplitude} to the sum, times {@code weight}. */
    void addFrames(float[] frames, float weight, float amplitude) {
        Kernels.BEST.addScaled(sum, 0, sum.length, frames, 0, weight);
        weightedAmplitudeSum += weight * amplitude;
    }

    void addToPartners(float[] frames, int sign) {
        if (partnerSum.length == 0) {
            partnerSum = new float[sum.length];
        }
        Kernels.BEST.addScaled(partnerSum, 0, sum.length, frames, 0, sign);
    }

    /** Returns whether most spikes have a partner: then both are one waveform, which this template must learn whole. */
    public boolean isIncomplete() {
        return partneredCount
                > parameters.partnerMinSpikeCount()
                        + parameters.partnerSpikeFraction() * getSpikes().size();
    }

    void addAll(TemplateStatistics other) {
        if (other.partneredCount > 0) {
            addToPartners(other.partnerSum, 1);
        }
        partneredCount += other.partneredCount;
        reservoir.addAll(other.reservoir);
        Kernels.BEST.addScaled(sum, 0, sum.length, other.sum, 0, 1);
        weightedAmplitudeSum += other.weightedAmplitudeSum;
        overlappedCount += other.overlappedCount;
    }

    public List<SpikeObservation> getSpikes() {
        return reservoir.getSpikes();
    }

    public double computeSpikeCount() {
        double count = 0;
        for (SpikeObservation spike : getSpikes()) {
            count += spike.probability();
        }
        return count;
    }

    /** Returns the least-squares frames of a spike whose amplitude is {@code scale}. */
    float[] computeMean(double scale) {
        float[] mean = new float[sum.length];
        Kernels.BEST.addScaled(mean, 0, sum.length, sum, 0, (float) (scale / weightedAmplitudeSum));
        if (isIncomplete()) {
            Kernels.BEST.addScaled(mean, 0, sum.length, partnerSum, 0, (float) (scale / weightedAmplitudeSum));
        }
        // An offset of one template shifts the residual of all that overlap it. Each of them would correct that shift
        // in full, which diverges in dense bursts.
        float[] offsets = computeOffsets(mean);
        int length = mean.length / offsets.length;
        for (int i = 0; i < mean.length; i++) {
            mean[i] -= (1 - parameters.offsetStepFraction())
                    * (offsets[i / length] - (float) scale * previousOffsets[i / length]);
        }
        return mean;
    }

    private float[] computeOffsets(float[] frames) {
        float[] offsets = new float[supportChannels.length];
        int length = frames.length / offsets.length;
        int margin = TemplateGeometry.KERNEL_TAP_COUNT / 2;
        for (int c = 0; c < offsets.length; c++) {
            for (int t = margin; t < length - margin; t++) {
                offsets[c] += frames[c * length + t] / (length - 2 * margin);
            }
        }
        return offsets;
    }

    /** Runs the M-step, and returns the template, scaled so that its mean amplitude is 1. */
    public DictionaryElement fitTemplate(TemplateGeometry geometry, ObservedIntervals observedIntervals) {
        double count = computeSpikeCount();
        double amplitude = 0;
        for (SpikeObservation spike : getSpikes()) {
            amplitude += spike.probability() * spike.amplitude() / count;
        }
        List<SpikeObservation> scaled = new ArrayList<>(getSpikes().size());
        for (SpikeObservation spike : getSpikes()) {
            scaled.add(spike.withAmplitude((float) (spike.amplitude() / amplitude)));
        }
        return DictionaryElement.of(
                Waveform.fitToMean(geometry, supportChannels, computeMean(amplitude), count),
                scaled,
                observedIntervals,
                false);
    }
}
