package org.spikesort.models.sequence;

import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

/** Constructs templates and spike trains from {@link SyntheticTemplates}, without learning. */
public final class TemplateFixtures {
    public static final int RATE_HZ = 15_000;
    public static final int SAMPLE_COUNT = 60 * RATE_HZ;
    public static final TemplateGeometry GEOMETRY = SyntheticTemplates.createGeometry(RATE_HZ);

    private TemplateFixtures() {}

    public static ObservedIntervals createObservedIntervals() {
        ObservedIntervals intervals = new ObservedIntervals();
        intervals.add(0, SAMPLE_COUNT);
        return intervals;
    }

    /**
     * Returns a template with the spike times {@code train}, whose waveform has {@code weights} of the synthetic ones.
     */
    public static DictionaryElement createTemplate(long[] train, double... weights) {
        Signal frames = Signal.zeros(SyntheticTemplates.CHANNEL_COUNT, GEOMETRY.length, 0);
        for (int h = 0; h < weights.length; h++) {
            SyntheticTemplates.addSpike(frames, GEOMETRY, h, GEOMETRY.peakIndex, weights[h]);
        }
        int[] channels = TemplateDictionary.createIndexRange(SyntheticTemplates.CHANNEL_COUNT);
        Waveform waveform = Waveform.fitToMean(GEOMETRY, channels, frames.values(), 1e4);
        List<SpikeObservation> spikes = LongStream.of(train)
                .mapToObj(time -> new SpikeObservation(time, 1, 1))
                .toList();
        return DictionaryElement.of(waveform, spikes, createObservedIntervals(), false);
    }

    public static TemplateDictionary createDictionary(DictionaryElement... templates) {
        return new TemplateDictionary(GEOMETRY, List.of(templates));
    }

    /** Returns a Poisson train over {@link #SAMPLE_COUNT} samples, with a dead time of 3 ms. */
    public static long[] createPoissonTrain(double firingRateHz, long seed) {
        Random random = new Random(seed);
        return LongStream.iterate(
                        0,
                        time -> time < SAMPLE_COUNT,
                        time -> time + Math.round(RATE_HZ * (0.003 + random.nextExponential() / firingRateHz)))
                .skip(1)
                .toArray();
    }

    /** Returns every second spike of {@code train}, from index {@code offset} on. */
    public static long[] selectAlternateSpikes(long[] train, int offset) {
        return LongStream.range(0, train.length / 2)
                .map(i -> train[2 * (int) i + offset])
                .toArray();
    }

    public static long[] delayTrain(long[] train, double lagMs) {
        return LongStream.of(train)
                .map(time -> time + GEOMETRY.toSamples(lagMs))
                .toArray();
    }
}
