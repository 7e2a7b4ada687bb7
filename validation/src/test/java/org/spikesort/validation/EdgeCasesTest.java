package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.Sorting;
import org.spikesort.io.Spikes;
import org.spikesort.io.neuroscope.DatWriter;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.scoring.Tally;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

/** Tests the default sorter at tile and file boundaries, and on recordings without spikes. */
class EdgeCasesTest {
    @TempDir
    Path directory;

    private void assertNoUnits(Recording recording) {
        Sorting sorting = Sorter.sort(recording);
        assertEquals(List.of(), sorting.units());
        Path result = directory.resolve("result");
        ResultFolder.write(sorting, result, false);
        assertEquals(0, ResultFolder.readSpikes(result).count());
    }

    private static InMemoryRecording generateWhiteNoise(int channels, int samples) {
        Random random = new Random(channels);
        float[][] values = new float[channels][];
        Arrays.setAll(
                values,
                c -> PairedRecordingFixture.generateSignal(samples, t -> Math.rint(40 * random.nextGaussian())));
        return InMemoryRecording.createUnlocated(20_000, values);
    }

    /** A high-amplitude cell fires every 5 to 15 ms, so spikes occur at all offsets from tile boundaries. */
    @Test
    void detectsEachSpikeOnceAtTileBoundaries() {
        InMemoryRecording tetrode = generateWhiteNoise(4, 4_000_000);
        Random random = new Random(1);
        long[] train = LongStream.iterate(60, t -> t < tetrode.samples() - 60, t -> t + random.nextInt(100, 300))
                .toArray();
        for (long spike : train) {
            for (int t = -20; t <= 40; t++) {
                double value = 300 * Math.exp(-(t - 10) * (t - 10) / 60.0) - 1000 * Math.exp(-t * t / 12.0);
                for (int c = 0; c < 4; c++) {
                    tetrode.values()[c][(int) spike + t] += (float) (value / (1 + c));
                }
            }
        }
        GroundTruth truth = new GroundTruth(List.of(new GroundTruth.Cell("fast", train, 0, 0)));
        Score score = Scorer.score(truth, Sorter.sort(tetrode).spikes(), tetrode.rateHz());
        assertEquals(new Tally(train.length, 0, 0), score.cells().get(0).all());
        assertEquals(1, score.units());
    }

    /** Uses a sparse file of 17 GB, of which only the last minute is allocated. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void preservesSampleIndicesBeyondIntRange() throws IOException {
        Simulation minute = new Simulation(Scenario.of(4));
        long skipped = 110_000L * 20_000;
        Path tail = directory.resolve("tail.dat");
        Path sparseFile = directory.resolve("whole.dat");
        DatWriter.write(minute, tail);
        try (FileChannel out = FileChannel.open(sparseFile, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            out.write(ByteBuffer.wrap(Files.readAllBytes(tail)), skipped * minute.channels() * Short.BYTES);
        }
        Files.copy(DatWriter.getXmlPath(tail), DatWriter.getXmlPath(sparseFile));
        Path result = directory.resolve("result");
        ResultFolder.write(
                Sorter.sort(Recordings.open(sparseFile, new ReadOptions().between("110000", null))), result, false);
        Spikes spikes = ResultFolder.readSpikes(result);
        Arrays.setAll(spikes.samples(), i -> spikes.samples()[i] - skipped);
        Score score = Scorer.score(minute.truth(), spikes, minute.rateHz());
        assertTrue(score.accuracy() > 0.9, score.toString());
    }

    @ParameterizedTest
    @ValueSource(floats = {0, 2048, Float.NaN})
    void findsNoUnitsInConstantSignal(float constant) {
        float[][] values = new float[4][100_000];
        Arrays.stream(values).forEach(channel -> Arrays.fill(channel, constant));
        assertNoUnits(InMemoryRecording.createUnlocated(20_000, values));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 16})
    void findsNoUnitsInWhiteNoise(int channels) {
        assertNoUnits(generateWhiteNoise(channels, 1_200_000));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "4, 2", "4, 30", "32, 30", "1, 200", "4, 1000", "32, 1500"})
    void findsNoUnitsInVeryShortRecording(int channels, int samples) {
        assertNoUnits(new Simulation(Scenario.of(channels).withRate(20_000).lasting(samples / 20_000.0)));
    }

    @Test
    void sortsSpikesOutsideNanGap() {
        Simulation simulation = new Simulation(Scenario.of(4));
        InMemoryRecording tetrode = InMemoryRecording.of(simulation);
        Arrays.stream(tetrode.values()).forEach(channel -> Arrays.fill(channel, 500_000, 510_000, Float.NaN));
        tetrode.values()[1][900_000] = Float.POSITIVE_INFINITY;
        Score score = Scorer.score(simulation.truth(), Sorter.sort(tetrode).spikes(), tetrode.rateHz());
        assertTrue(score.accuracy() > 0.9, score.toString());
    }
}
