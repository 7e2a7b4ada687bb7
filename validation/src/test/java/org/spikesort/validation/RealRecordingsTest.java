package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.Recording;
import org.spikesort.io.Spikes;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.intracellular.Henze;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.scoring.Tally;
import org.spikesort.validation.scoring.TruthFile;
import org.spikesort.validation.simulation.Scenario;

/** Tests the default sorter on public recordings, and on a file with an hc-1 channel layout. */
class RealRecordingsTest {
    /** A unit counts as isolated if it has at least 50 spikes, and under 1% of its ISIs are shorter than 2 ms. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void findsThreeIsolatedUnitsInLocustRecording(boolean refractoryPrior) {
        Settings settings = Settings.DEFAULT.without(refractoryPrior ? List.of() : List.of(Settings.Part.REFRACTORY));
        Recording locust = InMemoryRecording.readLocust();
        Spikes spikes =
                Sorter.sort(locust, settings, Runner.threads(2), Progress.NONE).spikes();
        int isolatedCount = 0;
        for (int unit : IntStream.of(spikes.units()).distinct().toArray()) {
            long[] train = IntStream.range(0, spikes.count())
                    .filter(i -> spikes.units()[i] == unit)
                    .mapToLong(i -> spikes.samples()[i])
                    .toArray();
            long violations = IntStream.range(1, train.length)
                    .filter(i -> train[i] - train[i - 1] < 0.002 * locust.rateHz())
                    .count();
            isolatedCount += train.length >= 50 && violations < 0.01 * train.length ? 1 : 0;
        }
        assertTrue(isolatedCount >= 3, isolatedCount + " clean units");
    }

    /**
     * Five seconds are too short to isolate the patched cell from its neighbours, but it must not be split or missed.
     */
    @Test
    void assignsPatchedHenzeCellToOneUnit() {
        Recording segment = InMemoryRecording.readHenzeSegment();
        GroundTruth truth = TruthFile.read(
                InMemoryRecording.resolveDataFile("henze/d533101-30to35s-truth.txt"),
                segment.rateHz(),
                segment.samples());
        Tally counts = Scorer.scoreLone(
                        truth.cells().get(0), Sorter.sort(segment).spikes(), segment.rateHz(), 0.4)
                .cells()
                .get(0)
                .all();
        assertTrue(counts.recall() >= 0.8, counts.toString());
    }

    @Test
    void sortsAndScoresPairedRecording(@TempDir Path directory) throws IOException {
        PairedRecordingFixture fixture =
                PairedRecordingFixture.simulateRecording(Scenario.of(4).withRate(10_000), true);
        Path dat = fixture.write(directory.resolve("d5331/d533101.dat"), "HWWWWVII", true);
        assertEquals(List.of(dat), Henze.recordings(directory));
        Henze.Scored scored = assertInstanceOf(
                Henze.Scored.class, Henze.score(dat, Settings.DEFAULT, Runner.threads(2), Progress.NONE));
        assertEquals(List.of(1, 2, 3, 4), scored.wires());
        assertEquals(5, scored.paired().channel());
        assertEquals(PairedRecordingFixture.LAG_MS, scored.paired().lagMs(), 0.15);
        Tally counts = scored.paired().cell().all();
        assertEquals(fixture.spikes().length, counts.trueSpikes());
        assertTrue(counts.accuracy() > 0.9, counts.toString());
    }
}
