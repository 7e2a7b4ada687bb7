package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.Spikes;
import org.spikesort.validation.intracellular.IntracellularSpikes;
import org.spikesort.validation.intracellular.PairedScore;
import org.spikesort.validation.scoring.SortedSpikes;
import org.spikesort.validation.scoring.Tally;
import org.spikesort.validation.simulation.Feature;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

class IntracellularTest {
    @TempDir
    Path directory;

    private static IntracellularSpikes findSpikes(Recording recording) {
        return IntracellularSpikes.find(recording, OptionalInt.empty());
    }

    /** Reference implementation: returns the index of the maximum of each excursion above 0 mV. */
    private static long[] findOvershootPeaks(float[] trace) {
        return IntStream.range(1, trace.length)
                .filter(t -> trace[t] > 0 && trace[t - 1] <= 0)
                .mapToLong(first -> IntStream.iterate(first, t -> trace[t] > 0, t -> t + 1)
                        .reduce((best, t) -> trace[t] > trace[best] ? t : best)
                        .orElseThrow())
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({"regular, 117", "fast, 948"})
    void detectsSpikesButNotStepsInRealWholeCellTraces(String kind, int count) throws IOException {
        float[] trace = InMemoryRecording.readWholeCellTrace(kind);
        long[] expected = findOvershootPeaks(trace);
        assertEquals(count, expected.length);
        assertArrayEquals(
                expected,
                findSpikes(InMemoryRecording.createUnlocated(10_000, trace)).peaks());
        // At twice the sampling rate, the spikes are as narrow as in vivo.
        assertArrayEquals(
                expected,
                findSpikes(InMemoryRecording.createUnlocated(20_000, trace)).peaks());

        Path dat = PairedRecordingFixture.assembleRealRecording(kind, 0, trace.length)
                .write(directory.resolve("d.dat"), "HWWWWVII", true);
        IntracellularSpikes assembled = findSpikes(Recordings.open(dat));
        assertEquals(5, assembled.channel());
        assertEquals(count, assembled.peaks().length);
    }

    @Test
    void detectsNoSpikesInSubthresholdSweeps() {
        float[] steps = Arrays.copyOf(InMemoryRecording.readWholeCellTrace("regular"), 180_000);
        assertEquals(
                0, findSpikes(InMemoryRecording.createUnlocated(10_000, steps)).peaks().length);
    }

    @ParameterizedTest
    @CsvSource({"10000, HWWWWVII", "20000, WWWWVI", "10000, WWWWV", "20000, WWWWV"})
    void detectsAttenuatedSpikesButNotTransients(double rateHz, String layout) throws IOException {
        Scenario scenario = Scenario.of(4).lasting(30).withRate(rateHz).with(Feature.DEEP_BURSTS);
        PairedRecordingFixture fixture = PairedRecordingFixture.simulateRecording(scenario, true);
        IntracellularSpikes detected =
                findSpikes(Recordings.open(fixture.write(directory.resolve("d.dat"), layout, true)));
        assertEquals(layout.indexOf('V'), detected.channel());
        assertEquals(fixture.spikes().length, detected.peaks().length);
        for (int i = 0; i < detected.peaks().length; i++) {
            assertEquals(
                    PairedRecordingFixture.LAG_MS, (detected.peaks()[i] - fixture.spikes()[i]) * 1000 / rateHz, 0.25);
        }
    }

    @ParameterizedTest
    @CsvSource({"10000", "20000"})
    void ignoresCurrentStepsInSilentCell(double rateHz) throws IOException {
        PairedRecordingFixture fixture = PairedRecordingFixture.simulateRecording(
                Scenario.of(4).lasting(30).withRate(rateHz), false);
        Recording recording = Recordings.open(fixture.write(directory.resolve("d.dat"), "WWWWVI", false));
        assertEquals(0, IntracellularSpikes.find(recording, OptionalInt.of(4)).peaks().length);
        assertEquals(0, findSpikes(recording).peaks().length);
    }

    @Test
    void rejectsRecordingWithoutIntracellularChannel() {
        Recording tetrode = new Simulation(Scenario.of(4).with(Feature.POSITIVE));
        assertTrue(assertThrows(BadInputException.class, () -> findSpikes(tetrode))
                .getMessage()
                .contains("--ic-channel"));
        assertThrows(BadInputException.class, () -> IntracellularSpikes.find(tetrode, OptionalInt.of(4)));
    }

    @Test
    void estimatesLagAndScoresBestUnit() {
        // At 10 kHz: five spikes, two of them a burst. Unit 7 leads by 1.5 ms, misses one and has one false spike.
        IntracellularSpikes truth = new IntracellularSpikes(5, new long[] {1015, 1075, 3015, 5016, 7015});
        Spikes sorted = ScorerTest.createSpikes(7, 1000, 7, 1060, 7, 3000, 2, 3005, 7, 5000, 7, 6000, 2, 7002, 2, 9000);
        PairedScore paired = PairedScore.of(truth, new SortedSpikes(sorted, 10_000, 10_000, List.of()));
        assertEquals(1.5, paired.lagMs());
        assertEquals(OptionalInt.of(7), paired.cell().unit());
        assertEquals(new Tally(4, 1, 1), paired.cell().all());
        assertEquals(new Tally(1, 1, 0), paired.cell().colliding());
        assertEquals(new Tally(1, 0, 0), paired.cell().bursting());
    }
}
