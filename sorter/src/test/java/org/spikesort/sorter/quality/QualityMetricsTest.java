package org.spikesort.sorter.quality;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.spikesort.io.Span;
import org.spikesort.models.sequence.parameters.IdscParameters;

class QualityMetricsTest {
    private static final double RATE_HZ = 30000;
    private static final long MINUTE = 1_800_000;
    private static final QualityMetrics METRICS =
            new QualityMetrics(QualityParameters.DEFAULT, IdscParameters.DEFAULT.refractory());
    private static final QualityInput.Fit CERTAIN_FIT = new QualityInput.Fit(10, 20, 0, 1, 0);

    /** Generates ten minutes of spikes; {@code interval} draws each ISI in seconds. */
    private static long[] generateTrain(long seed, ToDoubleFunction<Random> interval) {
        Random random = new Random(seed);
        return DoubleStream.iterate(0, seconds -> seconds < 600, seconds -> seconds + interval.applyAsDouble(random))
                .mapToLong(seconds -> Math.round(seconds * RATE_HZ))
                .toArray();
    }

    private static long[] generateRefractoryTrain(long seed, double rateHz) {
        return generateTrain(seed, random -> 0.003 - Math.log(random.nextDouble()) / rateHz);
    }

    private static QualityInput createInput(
            long[] samples, long[] samplesWithoutPrior, QualityInput.Fit fit, Span... sorted) {
        float[] amplitudes = new float[samples.length];
        Arrays.fill(amplitudes, 1);
        return new QualityInput(samples, samplesWithoutPrior, amplitudes, RATE_HZ, List.of(sorted), fit);
    }

    private static String computeLabel(long[] samples) {
        return findReason(createInput(samples, samples, CERTAIN_FIT, new Span(0, 10 * MINUTE)))
                .getLabel();
    }

    private static LabelReason findReason(QualityInput unit) {
        return METRICS.findLabelReason(unit, false, false);
    }

    private static long[] mergeTrains(long[] a, long[] b) {
        return LongStream.concat(Arrays.stream(a), Arrays.stream(b)).sorted().toArray();
    }

    @Test
    void poissonTrainHasExpectedViolationCount() {
        long[] poisson = generateTrain(1, random -> -Math.log(random.nextDouble()) / 30);
        IsiViolations violations = IsiViolations.countViolations(poisson, 600, RATE_HZ, METRICS.refractory());
        assertEquals(1, violations.count() / violations.poissonCount(), 0.15);
        assertEquals("mua", computeLabel(poisson));
    }

    @Test
    void labelsSeparateNeuronsGoodAndTheirMergeMua() {
        for (int seed = 0; seed < 40; seed++) {
            long[] a = generateRefractoryTrain(seed, 5 + seed % 7);
            long[] b = generateRefractoryTrain(100 + seed, 5 + seed % 5);
            assertEquals(
                    List.of("good", "good", "mua"),
                    List.of(computeLabel(a), computeLabel(b), computeLabel(mergeTrains(a, b))));
        }
    }

    @Test
    void countsViolationsSuppressedByRefractoryPrior() {
        long[] samples = generateRefractoryTrain(1, 10);
        QualityInput contaminated = createInput(
                samples, mergeTrains(samples, generateRefractoryTrain(2, 10)), CERTAIN_FIT, new Span(0, 10 * MINUTE));
        assertEquals("isi_violations", findReason(contaminated).toText());
        // With a contamination fraction c, the ratio is c (1 - c).
        assertEquals(0.25, METRICS.computeMetrics(contaminated).get("isi_violations_ratio"), 0.05);
    }

    @Test
    void labelsStimulatorAndMainsNoiseButPacemakerNeuronGood() {
        assertEquals("noise", computeLabel(generateTrain(1, random -> 1 / 7.0)));
        assertEquals("noise", computeLabel(generateTrain(1, random -> (1 + random.nextInt(9)) / 60.0)));
        assertEquals("good", computeLabel(generateTrain(1, random -> 0.02 * (1 + 0.05 * random.nextGaussian()))));
    }

    @Test
    void usesModelEstimatesOfFalseAndMissedSpikes() {
        long[] samples = generateRefractoryTrain(1, 10);
        QualityInput.Fit fit = new QualityInput.Fit(10, 20, 0, 0.99, 0.11 * samples.length);
        QualityInput uncertain = createInput(samples, samples, fit, new Span(0, 10 * MINUTE));
        assertEquals("false_and_missed_spikes", findReason(uncertain).toText());
        assertEquals(0.01, METRICS.computeMetrics(uncertain).get("false_spikes"), 1e-9);
        assertEquals(0.1, METRICS.computeMetrics(uncertain).get("missed_spikes"), 1e-9);
    }

    @Test
    void excludesUnsortedTimeFromAllMetrics() {
        long[] contiguous = {10, 40, MINUTE + 5, 3 * MINUTE + 7};
        long[] gapped = {10, 40, 6 * MINUTE + 5, 8 * MINUTE + 7};
        Map<String, Double> expected =
                METRICS.computeMetrics(createInput(contiguous, contiguous, CERTAIN_FIT, new Span(0, 4 * MINUTE)));
        Span[] sorted = {new Span(0, MINUTE / 2), new Span(11 * MINUTE / 2, 9 * MINUTE)};
        assertEquals(expected, METRICS.computeMetrics(createInput(gapped, gapped, CERTAIN_FIT, sorted)));
        assertEquals(0.75, expected.get("presence_ratio"));
        assertEquals(4 / 240.0, expected.get("rate_hz"));
    }

    @Test
    void emptyUnitHasZeroRateAndUndefinedMetrics() {
        long[] none = {};
        QualityInput empty = createInput(none, none, QualityInput.Fit.UNKNOWN, new Span(0, MINUTE / 2));
        METRICS.computeMetrics(empty)
                .forEach((name, value) -> assertEquals(name.equals("rate_hz") ? 0 : Double.NaN, value));
        assertEquals("few_spikes", findReason(empty).toText());
    }

    @Test
    void reportsFirstFailedCheck() {
        long[] samples = generateRefractoryTrain(1, 10);
        Span sorted = new Span(0, 10 * MINUTE);
        QualityInput clean = createInput(samples, samples, CERTAIN_FIT, sorted);
        assertEquals("", findReason(clean).toText());
        assertEquals(LabelReason.DUPLICATE_SPIKES, METRICS.findLabelReason(clean, false, true));
        assertEquals(LabelReason.NO_SPATIAL_DECAY, METRICS.findLabelReason(clean, true, true));
        QualityInput lowSnr = createInput(samples, samples, new QualityInput.Fit(0.9, 20, 0, 0.5, 0), sorted);
        assertEquals(LabelReason.LOW_SNR, findReason(lowSnr));
        Arrays.fill(clean.amplitudes(), 0, samples.length / 2, 0.5f);
        assertEquals(LabelReason.AMPLITUDE_DRIFT, findReason(clean));
    }
}
