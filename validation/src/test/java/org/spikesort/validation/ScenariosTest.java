package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.Sorting;
import org.spikesort.io.Unit;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.simulation.Feature;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

/** Tests the default sorter on each {@link Feature} of the simulator. */
class ScenariosTest {
    /** Background neurons are not in the ground truth, so a multi-unit up to this SNR does not count as spurious. */
    private static final double MAX_BACKGROUND_SNR = 4.5;

    /** Sorts {@code scenario}, and asserts that each cell has a unit with recall and precision of at least 0.9. */
    private static Sorting assertEveryCellIsOneUnit(Scenario scenario) {
        Simulation simulation = new Simulation(scenario);
        Sorting sorting = Sorter.sort(simulation);
        Score score = Scorer.score(simulation.truth(), sorting.spikes(), simulation.rateHz());
        List<String> failed = score.cells().stream()
                .filter(cell -> cell.all().recall() < 0.9 || cell.all().precision() < 0.9)
                .map(cell -> "cell " + cell.name() + ": " + cell.all())
                .toList();
        assertEquals(List.of(), failed, scenario.toString());
        Set<OptionalInt> matched = score.cells().stream().map(Score.Cell::unit).collect(Collectors.toSet());
        List<String> spurious = sorting.units().stream()
                .filter(unit -> !matched.contains(OptionalInt.of(unit.id())))
                .filter(unit -> unit.label().equals("good") || unit.snr() > MAX_BACKGROUND_SNR)
                .map(unit -> unit.label() + " unit of " + unit.spikes() + " spikes and SNR " + (float) unit.snr())
                .toList();
        assertTrue(spurious.size() <= Math.max(1, scenario.cells() / 10), spurious + " in " + scenario);
        return sorting;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void sortsSingleChannelScenarios(long seed) {
        assertEveryCellIsOneUnit(Scenario.of(1).lasting(120).withSeed(seed));
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNCHRONY", "DEEP_BURSTS", "CHEWING", "STIMULI", "EPOCHS", "POSITIVE"})
    void sortsTetrodeScenarios(Feature feature) {
        for (long seed : List.of(1L, 4L)) {
            assertEveryCellIsOneUnit(Scenario.of(4).lasting(90).withSeed(seed).with(feature));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RARE_CELL", "LATE_CELL"})
    void sortsRareAndLateCellsInLongRecording(Feature feature) {
        assertEveryCellIsOneUnit(Scenario.of(8).lasting(600).with(feature));
    }

    @ParameterizedTest
    @EnumSource(names = {"DRIFT", "JUMP"})
    void sortsMotionScenarios(Feature feature) {
        assertEveryCellIsOneUnit(Scenario.of(32).lasting(90).with(feature));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 32})
    void limitsSpuriousUnitsOnBackgroundActivity(int channels) {
        assertEveryCellIsOneUnit(Scenario.of(channels).withCells(0).lasting(40));
    }

    @Test
    void sortsFourShanks() {
        Sorting sorting = assertEveryCellIsOneUnit(Scenario.of(64, 4).lasting(40));
        assertEquals(
                Set.of(0, 1, 2, 3), sorting.units().stream().map(Unit::group).collect(Collectors.toSet()));
    }

    @Test
    void excludesFaultyChannelsAndSortsRemainder() {
        Sorting sorting = assertEveryCellIsOneUnit(Scenario.of(32)
                .lasting(40)
                .with(Feature.FLAT_CHANNEL, Feature.NOISY_CHANNEL, Feature.SATURATED_CHANNEL));
        assertEquals(29, sorting.probe().contacts().size());
        for (String channel : List.of("channel 8:", "channel 16:", "channel 24:")) {
            assertTrue(sorting.notes().stream().anyMatch(note -> note.contains(channel)), channel);
        }
    }

    @Test
    void sortsRecordingWithValueCountBeyondIntRange() {
        Scenario scenario = Scenario.of(64).withCells(12).lasting(1130);
        assertTrue(scenario.channels() * scenario.rateHz() * scenario.seconds() > 0x1p31);
        Sorting sorting = assertEveryCellIsOneUnit(scenario);
        long[] samples = sorting.spikes().samples();
        assertTrue(scenario.channels() * samples[samples.length - 1] > 0x1p31);
    }
}
