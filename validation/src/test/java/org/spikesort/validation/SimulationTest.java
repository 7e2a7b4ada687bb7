package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.stat.correlation.PearsonsCorrelation;
import org.junit.jupiter.api.Test;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.simulation.Feature;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

class SimulationTest {
    private static final int HALF_WIDTH = 40;
    private static final Scenario SINGLE_CELL = Scenario.of(1).withCells(1).lasting(240);

    private static float[] readSamples(Simulation simulation, long start, int count, int... channels) {
        float[] values = new float[count * channels.length];
        simulation.read(start, count, channels, values, 0);
        return values;
    }

    /** Averages the spikes of {@code cell} that pass {@code filter}, subtracting the line through the end points. */
    private static double[] computeMeanWaveform(Simulation simulation, int cell, int channel, LongPredicate filter) {
        long[] samples = Arrays.stream(simulation.truth().cells().get(cell).samples())
                .filter(filter)
                .toArray();
        double[] mean = new double[2 * HALF_WIDTH + 1];
        for (long sample : samples) {
            float[] values = readSamples(simulation, sample - HALF_WIDTH, mean.length, channel);
            for (int t = 0; t < mean.length; t++) {
                double line = values[0] + (values[2 * HALF_WIDTH] - values[0]) * t / (2.0 * HALF_WIDTH);
                mean[t] += (values[t] - line) / samples.length;
            }
        }
        return mean;
    }

    private static double computeAmplitude(Simulation simulation, int channel, LongPredicate filter) {
        return -computeMeanWaveform(simulation, 0, channel, filter)[HALF_WIDTH];
    }

    @Property(tries = 10, seed = "1")
    void samplesAreIndependentOfReadChunking(@ForAll long seed) {
        Scenario scenario =
                Scenario.of(16, 2).lasting(8).withCells(60).withSeed(seed).with(Feature.values());
        long start = 7 * 30_000 + 11_000;
        float[] whole = readSamples(
                new Simulation(scenario), start, 6000, IntStream.range(0, 16).toArray());
        Simulation replica = new Simulation(scenario);
        Random random = new Random(seed);
        for (int chunk = 0; chunk < 20; chunk++) {
            int first = random.nextInt(4000);
            int[] channels = random.ints(3, 0, 16).toArray();
            float[] part = readSamples(replica, start + first, 1 + random.nextInt(2000), channels);
            float[] expected = PairedRecordingFixture.generateSignal(
                    part.length, i -> whole[16 * (first + i / 3) + channels[i % 3]]);
            assertArrayEquals(expected, part);
        }
        assertFalse(Arrays.equals(
                readSamples(replica, 0, 100, 0), readSamples(new Simulation(scenario.withSeed(seed + 1)), 0, 100, 0)));
    }

    @Test
    void groundTruthMarksExtremaBeyondIntRange() {
        Simulation day = new Simulation(
                Scenario.of(1).withCells(2).withRate(30_000).lasting(86_400).with(Feature.POSITIVE));
        for (int cell = 0; cell < 2; cell++) {
            double[] mean = computeMeanWaveform(day, cell, 0, sample -> sample > day.samples() - 3_000_000);
            int sign = cell == 1 ? 1 : -1;
            assertEquals(Arrays.stream(mean).map(value -> sign * value).max().orElseThrow(), sign * mean[HALF_WIDTH]);
        }
        assertTrue(day.samples() - 3_000_000 > Integer.MAX_VALUE);
    }

    @Test
    void deepBurstsHalveAndBroadenSpikes() {
        Simulation simulation = new Simulation(SINGLE_CELL.withRate(40_000).with(Feature.DEEP_BURSTS));
        long[] train = simulation.truth().cells().get(0).samples();
        double[] unadapted =
                computeMeanWaveform(simulation, 0, 0, sample -> computeSamplesSinceSpike(train, sample, 1) > 4000);
        double[] adapted =
                computeMeanWaveform(simulation, 0, 0, sample -> computeSamplesSinceSpike(train, sample, 4) < 1200);
        assertEquals(0.5, adapted[HALF_WIDTH] / unadapted[HALF_WIDTH], 0.06);
        assertTrue(computeWidth(adapted) > 1.15 * computeWidth(unadapted));
    }

    private static long computeSamplesSinceSpike(long[] train, long sample, int spikesBack) {
        int index = Arrays.binarySearch(train, sample) - spikesBack;
        return index < 0 ? Long.MAX_VALUE : sample - train[index];
    }

    private static double computeWidth(double[] waveform) {
        return Arrays.stream(waveform)
                .map(value -> Math.max(0, value / waveform[HALF_WIDTH] - 0.3))
                .sum();
    }

    @Test
    void epochsReduceAmplitudeByTwentyPercent() {
        Simulation simulation = new Simulation(SINGLE_CELL.with(Feature.EPOCHS));
        double[] amplitudes = IntStream.range(0, 3)
                .mapToDouble(
                        epoch -> computeAmplitude(simulation, 0, sample -> 3 * sample / simulation.samples() == epoch))
                .toArray();
        assertEquals(0.8, amplitudes[1] / amplitudes[0], 0.03);
        assertEquals(0.8, amplitudes[2] / amplitudes[1], 0.03);
    }

    @Test
    void jumpDisplacesCellByOneRow() {
        Simulation simulation =
                new Simulation(Scenario.of(32).withCells(1).withSeed(3).with(Feature.JUMP));
        assertEquals(150, simulation.truth().cells().get(0).yUm(), 80, "the cell lies far from the probe's ends");
        double[] centres = new double[2];
        for (int half = 0; half < 2; half++) {
            int selectedHalf = half;
            double[] amplitudes = IntStream.range(0, 32)
                    .mapToDouble(c -> computeAmplitude(
                            simulation, c, sample -> 2 * sample / simulation.samples() == selectedHalf))
                    .map(amplitude -> Math.max(0, amplitude - 50))
                    .toArray();
            centres[half] = IntStream.range(0, 32)
                            .mapToDouble(c -> amplitudes[c]
                                    * simulation.probe().contacts().get(c).yUm())
                            .sum()
                    / Arrays.stream(amplitudes).sum();
        }
        assertEquals(20, centres[1] - centres[0], 4);
    }

    @Test
    void rareCellHasFixedRateAndLateCellStartsHalfway() {
        Simulation simulation = new Simulation(Scenario.of(4).lasting(300).with(Feature.RARE_CELL, Feature.LATE_CELL));
        List<GroundTruth.Cell> cells = simulation.truth().cells();
        assertEquals(60, cells.get(5).samples().length, 1);
        assertEquals(0.505, (double) cells.get(4).samples()[0] / simulation.samples(), 0.005);
    }

    @Test
    void noiseIsCorrelatedOnlyBetweenNearbyContacts() {
        float[] values = readSamples(new Simulation(Scenario.of(64).withCells(0)), 0, 20_001, 0, 1, 60);
        double[][] differences = new double[20_000][3];
        for (int i = 0; i < 60_000; i++) {
            differences[i / 3][i % 3] = values[i + 3] - values[i];
        }
        var correlation = new PearsonsCorrelation(differences).getCorrelationMatrix();
        assertEquals(0.3, correlation.getEntry(0, 1), 0.08);
        assertEquals(0, correlation.getEntry(0, 2), 0.04);
    }
}
