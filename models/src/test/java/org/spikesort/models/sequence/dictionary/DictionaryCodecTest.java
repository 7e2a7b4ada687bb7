package org.spikesort.models.sequence.dictionary;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.spikesort.models.sequence.TemplateFixtures.GEOMETRY;
import static org.spikesort.models.sequence.TemplateFixtures.createPoissonTrain;
import static org.spikesort.models.sequence.TemplateFixtures.createTemplate;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.spikesort.models.sequence.template.Waveform;

class DictionaryCodecTest {
    private static final TemplateDictionary DICTIONARY = new TemplateDictionary(
            GEOMETRY,
            List.of(createTemplate(createPoissonTrain(5, 1), 1), createTemplate(createPoissonTrain(9, 2), 0, 1)),
            new int[] {1, 1});

    @Test
    void storesKeysAndScalarsInFileOrder() {
        Map<String, float[][]> arrays = DictionaryCodec.encodeDictionary(DICTIONARY);
        assertEquals(
                List.of("scalars", "channels", "spatial", "temporal", "log_hazard", "recovery", "variance", "modes"),
                List.copyOf(arrays.keySet()));
        Waveform waveform = DICTIONARY.getWaveform(0);
        SpikePrior prior = DICTIONARY.templates[0].prior();
        float[] expected = {
            1,
            waveform.terms.rank,
            waveform.terms.firstTap,
            waveform.errorEnergy,
            prior.logRate,
            prior.gain.evaluateAt(Long.MAX_VALUE),
            GEOMETRY.peakIndex
        };
        assertArrayEquals(expected, List.copyOf(arrays.values()).getFirst()[0]);
    }

    @Test
    void preservesArraysInRoundTrip() {
        Map<String, float[][]> expected = DictionaryCodec.encodeDictionary(DICTIONARY);
        Map<String, float[][]> actual =
                DictionaryCodec.encodeDictionary(DictionaryCodec.decodeDictionary(GEOMETRY, expected, 1));
        assertArrayEquals(expected.values().toArray(), actual.values().toArray());
    }

    @Test
    void scalesTemplatesByGain() {
        TemplateDictionary scaled =
                DictionaryCodec.decodeDictionary(GEOMETRY, DictionaryCodec.encodeDictionary(DICTIONARY), 2);
        assertEquals(2 * DICTIONARY.getNorm(1), scaled.getNorm(1), 1e-3);
    }
}
