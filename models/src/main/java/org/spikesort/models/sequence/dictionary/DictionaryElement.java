package org.spikesort.models.sequence.dictionary;

import java.io.Serializable;
import java.util.List;
import org.spikesort.models.sequence.template.Waveform;

/**
 * One template of the dictionary: its waveform, its prior and its spikes.
 *
 * @param spikes the spikes that it was last fitted to, in time order
 * @param train the times of the spikes whose posterior probability exceeds 0.5
 * @param newborn whether it was born after the last E-step
 */
@SuppressWarnings("ArrayRecordComponent")
public record DictionaryElement(
        Waveform waveform, SpikePrior prior, List<SpikeObservation> spikes, long[] train, boolean newborn)
        implements Serializable {
    /** Returns a template that is its own unit, with a prior that allows for unseen bursts. */
    public static DictionaryElement of(
            Waveform waveform, List<SpikeObservation> spikes, ObservedIntervals observedIntervals, boolean newborn) {
        long[] train = CorrelogramTests.extractTrain(spikes);
        SpikePrior prior =
                new SpikePrior(waveform.geometry, spikes, train, observedIntervals, waveform.getEnergy(), true);
        return new DictionaryElement(waveform, prior, spikes, train, newborn);
    }

    /**
     * Returns this template {@link #withoutSpikes}, with its final prior, fitted to {@code observations} and
     * {@code unitTrain}.
     */
    public DictionaryElement withPrior(
            List<SpikeObservation> observations, long[] unitTrain, ObservedIntervals observedIntervals) {
        SpikePrior fitted = new SpikePrior(
                waveform.geometry, observations, unitTrain, observedIntervals, waveform.getEnergy(), false);
        return new DictionaryElement(waveform, fitted, List.of(), new long[0], false);
    }

    /**
     * Returns this template without its spikes, which an E-step does not need and a distributed runner would transfer.
     */
    public DictionaryElement withoutSpikes() {
        return new DictionaryElement(waveform, prior, List.of(), new long[0], newborn);
    }

    public DictionaryElement withWaveform(Waveform newWaveform) {
        return new DictionaryElement(newWaveform, prior, spikes, train, newborn);
    }

    /** Returns the expected number of spikes that the prior was fitted to. */
    public double getSpikeCount() {
        return prior.spikeCount;
    }

    /** Returns the waveform's energy minus its expected estimation error. */
    public float getSignalEnergy() {
        return waveform.getEnergy() - waveform.errorEnergy;
    }
}
