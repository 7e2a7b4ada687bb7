package org.spikesort.models.sequence.inference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.SyntheticTemplates;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

class LocalCandidatesTest {
    private static final int LENGTH = 400;
    private static final int START_SAMPLE = 150;

    private static TemplateDictionary createDictionary(TemplateGeometry geometry) {
        List<DictionaryElement> templates = new ArrayList<>();
        for (int h = 0; h < SyntheticTemplates.TEMPLATE_COUNT; h++) {
            Signal frame = Signal.zeros(SyntheticTemplates.CHANNEL_COUNT, geometry.length, 0);
            SyntheticTemplates.addSpike(frame, geometry, h, geometry.peakIndex, 1);
            Waveform waveform = Waveform.fitToMean(
                    geometry,
                    TemplateDictionary.createIndexRange(SyntheticTemplates.CHANNEL_COUNT),
                    frame.values(),
                    1e4);
            templates.add(DictionaryElement.of(waveform, List.of(), new ObservedIntervals(), false));
        }
        return new TemplateDictionary(geometry, templates);
    }

    private static double dot(Signal a, Signal b) {
        double sum = 0;
        for (int i = 0; i < a.values().length; i++) {
            sum += (double) a.values()[i] * b.values()[i];
        }
        return sum;
    }

    /** Returns the signal that the E-step subtracts for {@code spike}. */
    private static Signal renderSpike(TemplateDictionary dictionary, SpikeCandidate spike) {
        Signal signal = Signal.zeros(SyntheticTemplates.CHANNEL_COUNT, LENGTH, 0);
        dictionary.getWaveform(spike.template).addTo(signal, spike.startSample, spike.phase, 1);
        return signal;
    }

    @ParameterizedTest
    @ValueSource(doubles = {5000, 12000, 15000, 23999})
    void scoresEnergiesAndGramRowsAreInnerProductsOfTheAtoms(double rateHz) {
        TemplateDictionary dictionary = createDictionary(SyntheticTemplates.createGeometry(rateHz));
        Random random = new Random(1);
        Signal signal = Signal.zeros(SyntheticTemplates.CHANNEL_COUNT, LENGTH, 0);
        for (int i = 0; i < signal.values().length; i++) {
            signal.values()[i] = (float) random.nextGaussian();
        }
        LocalCandidates candidates = new LocalCandidates(dictionary);
        candidates.resetWindow(START_SAMPLE);
        for (int template : new int[] {0, 1, 2}) {
            assertTrue(candidates.preselectTemplate(signal, template, 0, -5, 1, 0.01f));
        }
        Signal[] atoms = new Signal[candidates.elements() * candidates.shifts()];
        for (int atom = 0; atom < atoms.length; atom++) {
            atoms[atom] = renderSpike(dictionary, candidates.createSpike(atom));
            assertEquals(dot(atoms[atom], signal), candidates.scores()[atom], 0.01);
            assertEquals(dot(atoms[atom], atoms[atom]), candidates.energies()[atom], 0.01);
        }
        float[] row = new float[atoms.length];
        for (int atom = 0; atom < atoms.length; atom += 11) {
            candidates.gramRow(atom, row);
            for (int other = 0; other < atoms.length; other++) {
                assertEquals(dot(atoms[atom], atoms[other]), row[other], 0.01);
            }
        }
    }

    @Test
    void delaysWaveformByFractionOfSamplePerPhase() {
        TemplateGeometry geometry = SyntheticTemplates.createGeometry(15000);
        TemplateDictionary dictionary = createDictionary(geometry);
        assertEquals(4, geometry.phaseCount);
        for (int phase = 0; phase < geometry.phaseCount; phase++) {
            Signal error = renderSpike(dictionary, new SpikeCandidate(0, START_SAMPLE, phase));
            double energy = dot(error, error);
            SyntheticTemplates.addSpike(error, geometry, 0, START_SAMPLE + geometry.peakIndex + phase / 4.0, -1);
            assertEquals(0, dot(error, error) / energy, 0.001);
        }
    }

    @Test
    void preselectsTemplateOnlyAboveMinScore() {
        TemplateDictionary dictionary = createDictionary(SyntheticTemplates.createGeometry(15000));
        Signal signal = renderSpike(dictionary, new SpikeCandidate(1, START_SAMPLE + 5, 0));
        float score = (float) dot(signal, signal);
        LocalCandidates candidates = new LocalCandidates(dictionary);
        candidates.resetWindow(START_SAMPLE);
        assertFalse(candidates.preselectTemplate(signal, 1, 1.02f * score, -5, 1, 0.01f));
        assertTrue(candidates.preselectTemplate(signal, 1, 0.98f * score, -5, 1, 0.01f));
        assertEquals(1, candidates.elements());
    }
}
