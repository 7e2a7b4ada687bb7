package org.spikesort.models.sequence.inference;

import java.util.List;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.template.Waveform;

/** A mutable spike hypothesis during inference: one template at one position in a signal. */
public final class SpikeCandidate {
    private static final float[] NO_VARIATION = {};

    public final int template;
    /** The sample at which its frame starts. */
    public final int startSample;

    public final int phase;
    /** The multiple of the template that was subtracted; zero for an alternative, which is not subtracted. */
    public float amplitude;

    /** The coefficients of the template's modes of variation that were subtracted. */
    float[] variation = NO_VARIATION;

    public float probability;

    /** The probability that it is an event that no template represents; set once its signal has been solved. */
    public float outlierProbability;

    /** The excess of the residual energy around it over that of noise, in standard deviations; set likewise. */
    public float residualExcessSd;

    /** The difference of its amplitude from the prior mean, in standard deviations of the prior. */
    public float amplitudeErrorSd;
    /** The posterior probability that any template of its unit is active within the dead time. */
    float unitProbability;
    /** The spikes that replace it in other probable states. */
    public List<SpikeCandidate> alternatives = List.of();
    /** The residual score just after it was subtracted; NaN if it must be solved again. */
    float residualScore;

    /** The energy of the residual around it at that time. */
    float residualEnergy;
    /** Whether its MAP state has another spike within the dead time. */
    public boolean hasCollision;
    /** Whether its MAP state has another spike that is not much weaker. */
    public boolean overlapped;

    /** Whether it stays subtracted when its window is solved, as after an earlier step of online inference. */
    boolean finalised;

    SpikeCandidate(int template, int startSample, int phase) {
        this.template = template;
        this.startSample = startSample;
        this.phase = phase;
    }

    /** Adds {@code sign} times this spike, as an instance of its template in {@code dictionary}, to {@code signal}. */
    public void addTo(TemplateDictionary dictionary, Signal signal, int sign) {
        Waveform waveform = dictionary.getWaveform(template);
        waveform.addTo(signal, startSample, phase, sign * amplitude);
        waveform.variation.addTo(signal, startSample, phase, variation, sign);
    }

    public boolean isOutlier() {
        return outlierProbability > 0.5;
    }

    /** Returns a finalised copy whose frame starts at {@code newStartSample}. */
    SpikeCandidate finaliseAt(int newStartSample) {
        SpikeCandidate spike = new SpikeCandidate(template, newStartSample, phase);
        spike.amplitude = amplitude;
        spike.variation = variation;
        spike.finalised = true;
        return spike;
    }
}
