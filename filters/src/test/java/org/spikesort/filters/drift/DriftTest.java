package org.spikesort.filters.drift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.ParameterRecords;

class DriftTest {
    private static final int SECONDS = 40;
    private static final double LENGTH_UM = 700;

    /** Returns one time bin a second, of units that are displaced by {@code motion(seconds, depthUm)}. */
    private static List<PeakLocations> generateTimeBins(
            long seed, int unitCount, int spikeCount, DoubleBinaryOperator motion) {
        Random random = new Random(seed);
        double[] unitDepthsUm = random.doubles(unitCount, 0, LENGTH_UM).toArray();
        double[] unitLogAmplitudes = random.doubles(unitCount, 0.3, 3).toArray();
        List<PeakLocations> timeBins = new ArrayList<>();
        for (int t = 0; t < SECONDS; t++) {
            float[] depths = new float[spikeCount];
            float[] logAmplitudes = new float[spikeCount];
            for (int i = 0; i < spikeCount; i++) {
                int unit = random.nextInt(unitCount);
                depths[i] = (float)
                        (unitDepthsUm[unit] + motion.applyAsDouble(t, unitDepthsUm[unit]) + 2 * random.nextGaussian());
                logAmplitudes[i] = (float) (unitLogAmplitudes[unit] + 0.1 * random.nextGaussian());
            }
            timeBins.add(new PeakLocations(t, depths, logAmplitudes));
        }
        return timeBins;
    }

    private static Optional<Drift> estimateMotion(List<PeakLocations> timeBins, MotionParameters parameters) {
        return Registration.estimateMotion(timeBins, 0, LENGTH_UM, parameters);
    }

    /** Requires {@code motion} to have a mean of zero at each depth, as the estimate has. */
    private static void assertRecovered(DoubleBinaryOperator motion) {
        Drift drift = estimateMotion(generateTimeBins(1, 50, 200, motion), MotionParameters.DEFAULT)
                .orElseThrow();
        for (double depth : new double[] {100, 350, 600}) {
            double squares = 0;
            for (int t = 0; t < SECONDS; t++) {
                squares += Math.pow(
                        drift.interpolateAtDepth(drift.interpolateAtTime(t), depth) - motion.applyAsDouble(t, depth),
                        2);
            }
            assertEquals(0, Math.sqrt(squares / SECONDS), 1.5, "at " + depth + " um");
        }
    }

    @Test
    void recoversNonRigidMotion() {
        assertRecovered((t, depth) -> (6 + 14 * depth / LENGTH_UM) * Math.sin(2 * Math.PI * t / SECONDS));
    }

    @Test
    void recoversRigidStep() {
        assertRecovered((t, depth) -> t < SECONDS / 2 ? -20 : 20);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 20, 200})
    void reportsNoMotionForStationaryUnitsAtAnySpikeCount(int spikeCount) {
        assertTrue(
                estimateMotion(generateTimeBins(spikeCount, 30, spikeCount, (t, depth) -> 0), MotionParameters.DEFAULT)
                        .isEmpty());
    }

    /** The same significant shift of 3 um is ignored with the default range of 4 um, and reported with one of 2 um. */
    @Test
    void ignoresMotionBelowMinRange() {
        List<PeakLocations> timeBins = generateTimeBins(1, 15, 400, (t, depth) -> t < SECONDS / 2 ? -1.5 : 1.5);
        assertTrue(estimateMotion(timeBins, MotionParameters.DEFAULT).isEmpty());

        MotionParameters sensitive = ParameterRecords.replaceComponent(
                MotionParameters.DEFAULT,
                "registration",
                ParameterRecords.replaceComponent(RegistrationParameters.DEFAULT, "minRangeUm", 2.0));
        assertEquals(3, estimateMotion(timeBins, sensitive).orElseThrow().computeRangeUm(), 1);
    }

    @ParameterizedTest
    @ValueSource(doubles = {-35, 12})
    void recoversConstantShiftFromReference(double shiftUm) {
        Drift drift = estimateShiftFromReference(shiftUm).orElseThrow();
        for (float[] displacements : drift.displacementsUm()) {
            assertEquals(shiftUm, drift.interpolateAtDepth(displacements, LENGTH_UM / 2), 1.5);
        }
    }

    @Test
    void reportsNoShiftFromIdenticalReference() {
        assertTrue(estimateShiftFromReference(0).isEmpty());
    }

    private static Optional<Drift> estimateShiftFromReference(double shiftUm) {
        PeakLocations reference =
                PeakLocations.poolPeaks(generateTimeBins(1, 50, 200, (t, depth) -> 0), Optional.empty(), 5000);
        return Registration.estimateMotionFromReference(
                reference, generateTimeBins(1, 50, 200, (t, depth) -> shiftUm), 0, LENGTH_UM, MotionParameters.DEFAULT);
    }

    private static float evaluateField(double x, double y) {
        return (float) Math.exp(-((x - 10) * (x - 10) + (y - 230) * (y - 230)) / (2 * 35 * 35));
    }

    /** With two copies, two contacts are at each position, and the covariance is singular without the nugget. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void krigingRestoresDisplacedSmoothField(int copyCount) {
        int channelCount = 48 * copyCount;
        double[] x =
                IntStream.range(0, channelCount).mapToDouble(c -> c % 2 * 32).toArray();
        double[] y = IntStream.range(0, channelCount)
                .mapToDouble(c -> 20 * Math.floorDiv(c % 48, 2))
                .toArray();
        int[][] nearest = IntStream.range(0, channelCount)
                .mapToObj(c -> IntStream.range(0, channelCount)
                        .boxed()
                        .sorted(Comparator.comparingDouble(other -> Math.hypot(x[other] - x[c], y[other] - y[c])))
                        .mapToInt(Integer::intValue)
                        .toArray())
                .toArray(int[][]::new);
        Drift drift = new Drift(new double[] {0, 10}, new double[] {0, 460}, new float[][] {{-30, -30}, {70, 70}});
        Kriging kriging = new Kriging(drift, x, y, nearest, MotionParameters.DEFAULT);
        for (double timeS : new double[] {0, 3, 3.7, 10}) {
            Signal displaced = Signal.zeros(channelCount, 1, 0);
            for (int c = 0; c < channelCount; c++) {
                displaced.values()[c] = evaluateField(x[c], y[c] - (10 * timeS - 30));
            }
            Signal corrected = Signal.zeros(channelCount, 1, 0);
            kriging.createCorrectionFilter(timeS).apply(displaced, corrected);
            for (int c = 0; c < channelCount; c++) {
                assertEquals(evaluateField(x[c], y[c]), corrected.values()[c], 0.02, "at " + timeS + " s");
            }
        }
    }
}
