package org.spikesort.models.sequence.learning;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.spikesort.models.sequence.TemplateFixtures.GEOMETRY;
import static org.spikesort.models.sequence.TemplateFixtures.RATE_HZ;
import static org.spikesort.models.sequence.TemplateFixtures.createDictionary;
import static org.spikesort.models.sequence.TemplateFixtures.createPoissonTrain;
import static org.spikesort.models.sequence.TemplateFixtures.createTemplate;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.SyntheticTemplates;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.ResidualSolver;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sequence.inference.TileInference;
import org.spikesort.models.sequence.template.TemporalBasis;

class BirthSplitProposerTest {
    private static final int SPIKE_INTERVAL = 300;
    private static final int SIGNAL_LENGTH = 4 * RATE_HZ;
    private static final long[] TRAIN = createPoissonTrain(20, 1);

    /** The basis and the statistics of one E-step. */
    private record EStep(TemporalBasis basis, IdscStatistics statistics) {}

    /**
     * Runs an E-step on noise with {@code spikeCount} regular spikes, which cycle through the synthetic
     * {@code templates}.
     */
    private static EStep runEStep(TemplateDictionary dictionary, int spikeCount, int... templates) {
        Random random = new Random(1);
        Signal signal = Signal.zeros(SyntheticTemplates.CHANNEL_COUNT, SIGNAL_LENGTH, 0);
        for (int i = 0; i < signal.values().length; i++) {
            signal.values()[i] = (float) random.nextGaussian();
        }
        for (int i = 0; i < spikeCount; i++) {
            double time = SPIKE_INTERVAL * (i + 1) + random.nextDouble();
            SyntheticTemplates.addSpike(signal, GEOMETRY, templates[i % templates.length], time, 1);
        }
        TemporalBasis basis = new TemporalBasis(GEOMETRY, List.of(signal));
        Tile tile = new Tile(signal, 160, SIGNAL_LENGTH - 160);
        ResidualSolver solver = TileInference.inferSpikes(dictionary, tile, false, true);
        IdscStatistics statistics = new IdscStatistics(dictionary, basis);
        statistics.addSpikes(dictionary, solver, tile, basis);
        ResidualPeakDetector.collectPeaks(dictionary, solver, tile, basis, statistics, false);
        statistics.finish();
        return new EStep(basis, statistics);
    }

    private static List<DictionaryElement> proposeBirths(EStep step) {
        IdscStatistics statistics = step.statistics();
        List<DictionaryElement> births = new ArrayList<>();
        for (int i = 0; i < statistics.residualPeaks.size(); i++) {
            births.addAll(BirthSplitProposer.proposeBirths(
                    step.basis(), statistics.observedIntervals, i / 2, statistics.residualPeaks.get(i)));
        }
        return births;
    }

    private static List<DictionaryElement> proposeSplits(EStep step) {
        ObservedIntervals intervals = step.statistics().observedIntervals;
        TemplateStatistics statistics = step.statistics().byTemplate.getFirst();
        return BirthSplitProposer.proposeSplits(
                step.basis(), intervals, statistics, statistics.fitTemplate(GEOMETRY, intervals), true);
    }

    @Test
    void proposesBirthFromUnexplainedSpikes() {
        List<DictionaryElement> births = proposeBirths(runEStep(createDictionary(), 60, 0));
        assertEquals(1, births.size());
        DictionaryElement birth = births.getFirst();
        assertTrue(birth.newborn());
        assertEquals(0, birth.waveform().peakChannel);
        assertEquals(60, birth.getSpikeCount(), 2);
        assertEquals(1, birth.getSignalEnergy() / createTemplate(TRAIN, 1).getSignalEnergy(), 0.1);
    }

    @Test
    void proposesNoBirthFromExplainedSpikes() {
        assertEquals(List.of(), proposeBirths(runEStep(createDictionary(createTemplate(TRAIN, 1)), 60, 0)));
    }

    @Test
    void proposesNoBirthFromTooFewSpikes() {
        assertEquals(List.of(), proposeBirths(runEStep(createDictionary(), 6, 0)));
    }

    @Test
    void splitsTemplateThatCoversTwoUnits() {
        List<DictionaryElement> children =
                proposeSplits(runEStep(createDictionary(createTemplate(TRAIN, 0.5, 0.5)), 160, 0, 1));
        assertEquals(
                List.of(0, 1),
                children.stream()
                        .map(child -> child.waveform().peakChannel)
                        .sorted()
                        .toList());
        for (DictionaryElement child : children) {
            assertFalse(child.newborn());
            assertEquals(80, child.getSpikeCount(), 2);
        }
    }

    @Test
    void doesNotSplitTemplateOfOneUnit() {
        EStep step = runEStep(createDictionary(createTemplate(TRAIN, 1)), 160, 0);
        assertEquals(160, step.statistics().byTemplate.getFirst().computeSpikeCount(), 1);
        List<DictionaryElement> successors = proposeSplits(step);
        assertEquals(1, successors.size());
        assertEquals(160, successors.getFirst().getSpikeCount(), 1);
    }
}
