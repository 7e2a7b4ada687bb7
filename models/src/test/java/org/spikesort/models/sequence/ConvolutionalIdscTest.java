package org.spikesort.models.sequence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Trainer;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.Activation;
import org.spikesort.models.sequence.inference.InferenceResult;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.TemporalBasis;

class ConvolutionalIdscTest {
    private static final int RATE_HZ = 15000;
    private static final int MARGIN = 160;
    private static final int SAMPLES = 10 * RATE_HZ;
    private static final double[] FIRING_HZ = {30, 15, 5};
    private static final TemplateGeometry GEOMETRY = SyntheticTemplates.createGeometry(RATE_HZ);

    private static Signal createNoise(Random random, long start) {
        Signal signal = Signal.zeros(SyntheticTemplates.CHANNEL_COUNT, SAMPLES + 2 * MARGIN, start);
        for (int i = 0; i < signal.values().length; i++) {
            signal.values()[i] = (float) random.nextGaussian();
        }
        return signal;
    }

    /** Adds to {@code signal} a Poisson train with a dead time of 3 ms, and returns its spikes. */
    private static List<Activation> injectSpikes(Signal signal, int template, Random random) {
        List<Activation> spikes = new ArrayList<>();
        double time = MARGIN;
        while ((time += RATE_HZ * (0.003 - Math.log(random.nextDouble()) / FIRING_HZ[template])) < SAMPLES) {
            float amplitude = 1 + 0.08f * (float) random.nextGaussian();
            SyntheticTemplates.addSpike(signal, GEOMETRY, template, time, amplitude);
            spikes.add(new Activation(template, signal.start() + time, amplitude, 1));
        }
        return spikes;
    }

    /** Returns a tile of a copy of {@code signal}, since inference overwrites it. */
    private static Tile createTile(Signal signal) {
        return new Tile(signal.copy(), MARGIN, MARGIN + SAMPLES);
    }

    private static TemplateDictionary learnDictionary(Signal signal) {
        Iterable<Tile> batch = () -> List.of(createTile(signal)).iterator();
        return new Trainer(Runner.threads(1), Progress.NONE, "learning")
                .train(
                        new ConvolutionalIdsc(new TemporalBasis(GEOMETRY, List.of(signal))),
                        new TemplateDictionary(GEOMETRY),
                        Batches.of(List.of(batch)),
                        Schedule.plain(5))
                .parameters();
    }

    /** The second start lies beyond the range of an int. */
    @ParameterizedTest
    @ValueSource(longs = {0, 5_000_000_000L})
    void recoversTemplatesSpikesAndRatesFromEmptyDictionary(long start) {
        Random random = new Random(0);
        Signal signal = createNoise(random, start);
        List<List<Activation>> injected = new ArrayList<>();
        for (int template = 0; template < SyntheticTemplates.TEMPLATE_COUNT; template++) {
            injected.add(injectSpikes(signal, template, random));
        }
        TemplateDictionary dictionary = learnDictionary(signal);
        assertEquals(SyntheticTemplates.TEMPLATE_COUNT, dictionary.size());

        Tile tile = createTile(signal);
        List<Activation> actual =
                ConvolutionalIdsc.inferSpikes(dictionary, tile, true).spikes();
        int[] byPeakChannel = {0, 1, -1, 2};
        for (int h = 0; h < dictionary.size(); h++) {
            int learned = h;
            List<Activation> expected = injected.get(byPeakChannel[dictionary.getPeakChannel(h)]);
            assertEquals(h, dictionary.getUnit(h));
            assertSameSpikes(
                    expected,
                    actual.stream().filter(a -> a.template() == learned).toList());
            assertEquals(expected.size(), Math.exp(dictionary.templates[h].prior().logRate) * SAMPLES, 1);
        }
        double squares = 0;
        for (float residual : tile.signal().values()) {
            squares += residual * residual;
        }
        assertEquals(1, squares / tile.signal().values().length, 0.01, "variance of the residual");
    }

    /** A template's peak index is an integer, so all its spike times may share one fractional offset. */
    private static void assertSameSpikes(List<Activation> expected, List<Activation> actual) {
        assertEquals(expected.size(), actual.size());
        double offset = 0;
        double amplitudeSquares = 0;
        for (int i = 0; i < expected.size(); i++) {
            offset += (actual.get(i).time() - expected.get(i).time()) / expected.size();
            amplitudeSquares +=
                    Math.pow(actual.get(i).amplitude() - expected.get(i).amplitude(), 2);
        }
        assertEquals(0, offset, 1);
        assertEquals(0, Math.sqrt(amplitudeSquares / expected.size()), 0.05);
        for (int i = 0; i < expected.size(); i++) {
            assertEquals(expected.get(i).time() + offset, actual.get(i).time(), 0.6);
            assertTrue(actual.get(i).probability() > 0.9);
        }
    }

    @Test
    void learnsNoTemplateFromNoise() {
        assertEquals(0, learnDictionary(createNoise(new Random(1), 0)).size());
    }

    private static TemplateDictionary learnSyntheticTemplates(Random random) {
        Signal signal = createNoise(random, 0);
        for (int template = 0; template < SyntheticTemplates.TEMPLATE_COUNT; template++) {
            injectSpikes(signal, template, random);
        }
        return learnDictionary(signal);
    }

    @Test
    void reportsSpikesSuppressedByRefractoryPrior() {
        Random random = new Random(0);
        TemplateDictionary dictionary = learnSyntheticTemplates(random);
        // Each spike of template 0 is followed, after 2 ms, by a mixture of templates 0 and 1.
        Signal doublets = createNoise(random, 0);
        for (int i = 0; i < 400; i++) {
            SyntheticTemplates.addSpike(doublets, GEOMETRY, 0, 360 * (i + 1), 1);
            SyntheticTemplates.addSpike(doublets, GEOMETRY, 0, 360 * (i + 1) + 30, 0.3 + i / 1000.0);
            SyntheticTemplates.addSpike(doublets, GEOMETRY, 1, 360 * (i + 1) + 30, 0.7 - i / 1000.0);
        }
        InferenceResult withPrior = ConvolutionalIdsc.inferSpikes(dictionary, createTile(doublets), true);
        InferenceResult withoutPrior = ConvolutionalIdsc.inferSpikes(dictionary, createTile(doublets), false);
        ToLongFunction<List<Activation>> countOnChannelZero = spikes -> spikes.stream()
                .filter(spike -> dictionary.getPeakChannel(spike.template()) == 0)
                .count();
        long suppressedCount = countOnChannelZero.applyAsLong(withPrior.refractorySuppressed());
        assertTrue(suppressedCount > 5, suppressedCount + " spikes were suppressed, expected more than 5");
        assertEquals(
                countOnChannelZero.applyAsLong(withoutPrior.spikes()),
                countOnChannelZero.applyAsLong(withPrior.spikes()) + suppressedCount);
        assertEquals(List.of(), withoutPrior.refractorySuppressed());
    }

    @Test
    void resolvesCollisionsThatCancelTemplateScores() {
        Random random = new Random(0);
        TemplateDictionary dictionary = learnSyntheticTemplates(random);
        // Templates 1 and 2 have opposite signs. They collide 100 times, at lags of up to two samples either way.
        Signal pairs = createNoise(random, 0);
        for (int i = 0; i < 100; i++) {
            SyntheticTemplates.addSpike(pairs, GEOMETRY, 1, 1000 * (i + 1), 1);
            SyntheticTemplates.addSpike(pairs, GEOMETRY, 2, 1000 * (i + 1) + (i - 50) / 25.0, 1);
        }
        assertEquals(
                200,
                ConvolutionalIdsc.inferSpikes(dictionary, createTile(pairs), true)
                        .spikes()
                        .size());
    }
}
