package org.spikesort.experiments;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Sorting;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

class ThesisMethodsTest {
    private static final Settings DSC = Settings.DEFAULT.with(Settings.Model.DSC);
    private static final Settings THESIS = Settings.DEFAULT.with(Settings.Preset.THESIS);

    private static Sorting sort(Scenario scenario, Settings settings, int threads) {
        return Sorter.sort(new Simulation(scenario), settings, Runner.threads(threads), Progress.NONE);
    }

    @Test
    void dscSortsTetrodeIdenticallyOnAnyThreadCount() {
        Scenario scenario = Scenario.of(4).withCells(4).lasting(20);
        Sorting sorting = sort(scenario, DSC, 2);
        double accuracy = Scorer.score(new Simulation(scenario).truth(), sorting.spikes(), scenario.rateHz())
                .accuracy();
        assertTrue(accuracy > 0.85, "accuracy " + accuracy);
        Sorting singleThreaded = sort(scenario, DSC, 1);
        assertArrayEquals(sorting.spikes().samples(), singleThreaded.spikes().samples());
        assertArrayEquals(
                sorting.spikes().probabilities(), singleThreaded.spikes().probabilities());
    }

    @Test
    void thesisPresetSortsFirstChannelAndAddsNote() {
        Sorting sorting = sort(Scenario.of(4).withRate(10_000).lasting(1), THESIS, 2);
        assertEquals(1, sorting.probe().contacts().size());
        assertTrue(sorting.notes().stream().anyMatch(note -> note.contains("--channels")));
        assertEquals(400.0, sorting.settings().get("low_hz"));
    }

    @Test
    void rejectsUnsupportedRecordings() {
        assertThrows(BadInputException.class, () -> sort(Scenario.of(32).lasting(1), DSC, 2));
        assertThrows(BadInputException.class, () -> sort(Scenario.of(1).lasting(0.1), THESIS, 2));
    }
}
