package org.spikesort.models.causes;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.gsc.Gsc;
import org.spikesort.models.mca.Mca;
import org.spikesort.models.noisyor.NoisyOr;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.models.sparse.PosteriorSummary;
import org.spikesort.models.sparse.SparseEncoder;

class CausesModelTest {
    private static final Rule<?> GSC = new Gsc();
    private static final Rule<?> SLAB_MAX = new Mca(true);
    private static final int LENGTH = 9;

    static Stream<Rule<?>> exactRules() {
        return Stream.of(GSC, new Mca(false), new NoisyOr());
    }

    static Stream<Rule<?>> allRules() {
        return Stream.concat(exactRules(), Stream.of(SLAB_MAX));
    }

    private static CausesModel createModel(Rule<?> rule, int size, boolean signed) {
        Random random = new Random(1);
        boolean slab = rule.equals(GSC) || rule.equals(SLAB_MAX);
        boolean binary = rule instanceof NoisyOr;
        Cause[] causes = new Cause[size];
        for (int h = 0; h < size; h++) {
            float[] element = new float[LENGTH];
            for (int d = 0; d < LENGTH; d++) {
                float value = (float) random.nextGaussian();
                element[d] = binary ? (value > 0.3 ? 0.8f : 0.1f) : 3 * (signed ? value : Math.abs(value));
            }
            causes[h] = new Cause(element, 0.2 + 0.03 * h, slab ? 0.95 : 1, slab ? 0.1 : 0);
        }
        float[] leak = new float[binary ? LENGTH : 0];
        Arrays.fill(leak, 0.1f);
        return new CausesModel(rule, causes, binary ? Double.NaN : 1, leak);
    }

    /** Samples points. Every second one has a quarter of its values missing, and the last has all missing. */
    private static float[][] samplePoints(CausesModel model, int count) {
        Random random = new Random(2);
        float[][] points = model.sample(count, random);
        for (int i = 0; i < count / 2 * LENGTH; i++) {
            points[i / LENGTH * 2][i % LENGTH] *= random.nextInt(4) == 0 ? Float.NaN : 1;
        }
        Arrays.fill(points[count - 1], Float.NaN);
        return points;
    }

    private static Truncation createExactTruncation(int size, int maxActive) {
        return new Truncation(size, maxActive, 1).withMargin(Double.POSITIVE_INFINITY);
    }

    private static double sumMass(double[] joints, int maxActive, int required) {
        return IntStream.range(0, joints.length)
                .filter(state -> Integer.bitCount(state) <= maxActive && (state & required) == required)
                .mapToDouble(state -> joints[state])
                .sum();
    }

    @ParameterizedTest
    @MethodSource("exactRules")
    void posteriorMatchesEnumerationUpToMaxActive(Rule<?> rule) {
        CausesModel model = createModel(rule, 5, true);
        for (int maxActive : new int[] {1, 2, 5}) {
            SparseEncoder encoder = model.coder(createExactTruncation(5, maxActive));
            for (float[] point : samplePoints(model, 40)) {
                double[] joints = ReferenceJoint.enumerateJoints(model, point);
                double evidence = sumMass(joints, maxActive, 0);
                PosteriorSummary posterior = encoder.encode(point);
                assertEquals(Math.log(evidence), posterior.logLikelihood(), 1e-3);
                for (int h = 0; h < model.size(); h++) {
                    assertEquals(
                            sumMass(joints, maxActive, 1 << h) / evidence,
                            posterior.probabilities()[h],
                            1e-3);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("exactRules")
    void truncatedStatesHoldMostPosteriorMass(Rule<?> rule) {
        CausesModel model = createModel(rule, 8, false);
        SparseEncoder encoder = model.coder(new Truncation(7, 7, 1).withMargin(5));
        double[] fractions = Arrays.stream(samplePoints(model, 100))
                .mapToDouble(point -> Math.exp(encoder.encode(point).logLikelihood())
                        / sumMass(ReferenceJoint.enumerateJoints(model, point), 8, 0))
                .toArray();
        assertTrue(Arrays.stream(fractions).allMatch(fraction -> fraction < 1.001));
        double mean = Arrays.stream(fractions).average().orElseThrow();
        assertTrue(mean > 0.7, "mass fraction " + mean);
    }

    @Test
    void slabMcaApproximatesNumericalIntegral() {
        CausesModel model = createModel(SLAB_MAX, 3, false);
        SparseEncoder encoder = model.coder(createExactTruncation(3, 3));
        double error = Arrays.stream(samplePoints(model, 40))
                .mapToDouble(point -> Math.abs(encoder.encode(point).logLikelihood()
                        - Math.log(sumMass(ReferenceJoint.enumerateJoints(model, point), 3, 0))))
                .average()
                .orElseThrow();
        assertTrue(error < 0.05, "error " + error);
    }

    /** The expected value integrates the reference density over a grid of candidates for the missing value. */
    @ParameterizedTest
    @MethodSource("exactRules")
    void imputesMissingValueWithPosteriorMean(Rule<?> rule) {
        CausesModel model = createModel(rule, 3, true);
        for (float[] point : model.sample(5, new Random(3))) {
            double sum = 0;
            double weights = 0;
            for (int node = rule instanceof NoisyOr ? 0 : -30; node <= (rule instanceof NoisyOr ? 1 : 30); node++) {
                point[4] = node;
                double weight = sumMass(ReferenceJoint.enumerateJoints(model, point), 3, 0);
                sum += weight * node;
                weights += weight;
            }
            point[4] = Float.NaN;
            assertEquals(
                    sum / weights,
                    model.coder(createExactTruncation(3, 3)).encode(point).reconstruction()[4],
                    1e-3);
        }
    }

    /** Only correct E-steps and M-steps converge to a maximum of the enumerated likelihood in every parameter. */
    @ParameterizedTest
    @MethodSource("allRules")
    void emConvergesToMaximumOfEnumeratedLikelihood(Rule<?> rule) {
        CausesModel truth = createModel(rule, 2, false);
        float[][] points = samplePoints(truth, 120);
        Fitter.Result<CausesModel> fit = new Fitter(createExactTruncation(2, 2), 0, Runner.threads(1), Progress.NONE)
                .resume(new CauseFamily(rule, 2), Fitter.Result.of(truth), Schedule.plain(400), points);
        // The allowed total gain of a perturbation. For MCA, EM can oscillate at a tie, and slabs are approximate.
        double tolerance = rule.equals(SLAB_MAX) ? 0.1 : rule instanceof Mca ? 0.01 : 1e-3;
        // An MCA M-step can change the winners, so the free energy need not increase.
        for (int i = 1; i < fit.history().size() && !(rule instanceof Mca); i++) {
            assertTrue(
                    fit.history().get(i).freeEnergy() > fit.history().get(i - 1).freeEnergy() - 1e-4, "iteration " + i);
        }
        double maxLogLikelihood = ReferenceJoint.computeLogLikelihood(fit.model(), points);
        assertTrue(maxLogLikelihood > ReferenceJoint.computeLogLikelihood(truth, points) + 3);
        for (float factor : new float[] {0.98f, 1.02f}) {
            for (CausesModel perturbed : perturbParameters(fit.model(), factor)) {
                double gain = ReferenceJoint.computeLogLikelihood(perturbed, points) - maxLogLikelihood;
                assertTrue(!(gain > tolerance), "gain " + gain);
            }
        }
    }

    @Test
    void mcaSetsEachValueToTheMeanOfTheDataThatItWins() {
        CausesModel old = createModel(new Mca(false), 4, true);
        float[][] points = samplePoints(old, 60);
        double[][] sums = new double[4][LENGTH];
        double[][] weights = new double[4][LENGTH];
        for (float[] point : points) {
            double[] joints = ReferenceJoint.enumerateJoints(old, point);
            for (int i = LENGTH; i < joints.length * LENGTH; i++) {
                int state = i / LENGTH;
                int d = i % LENGTH;
                int winner = IntStream.range(0, 4)
                        .filter(h -> (state >> h & 1) != 0)
                        .reduce((a, b) -> Math.abs(old.element(a)[d]) > Math.abs(old.element(b)[d]) ? a : b)
                        .orElseThrow();
                if (!Float.isNaN(point[d])) {
                    double weight = joints[state] / sumMass(joints, 4, 0);
                    sums[winner][d] += weight * point[d];
                    weights[winner][d] += weight;
                }
            }
        }
        CausesModel updated = new Fitter(createExactTruncation(4, 4), 0, Runner.threads(1), Progress.NONE)
                .resume(Mca.of(4), Fitter.Result.of(old), Schedule.plain(1), points)
                .model();
        for (int i = 0; i < 4 * LENGTH; i++) {
            assertEquals(sums[i % 4][i / 4] / weights[i % 4][i / 4], updated.element(i % 4)[i / 4], 1e-3);
        }
    }

    private static List<CausesModel> perturbParameters(CausesModel model, float factor) {
        List<UnaryOperator<Cause>> changes = new ArrayList<>(List.of(
                old -> new Cause(old.element(), old.prior() * factor, old.mean(), old.variance()),
                old -> new Cause(old.element(), old.prior(), old.mean(), old.variance() * factor),
                old -> new Cause(
                        old.element(), old.prior(), old.mean() * (old.variance() > 0 ? factor : 1), old.variance())));
        List<CausesModel> models =
                new ArrayList<>(List.of(model.with(model.elements(), model.sigma() * factor, model.leak())));
        for (int d = 0; d < LENGTH; d++) {
            int index = d;
            changes.add(old -> old.withElement(perturbParameters(old.element(), index, factor, model)));
            if (model.leak().length > 0) {
                models.add(
                        model.with(model.elements(), model.sigma(), perturbParameters(model.leak(), d, factor, model)));
            }
        }
        changes.forEach(change ->
                models.add(model.with(new Cause[] {model.causes()[0], change.apply(model.causes()[1])})));
        return models;
    }

    private static float[] perturbParameters(float[] values, int index, float factor, CausesModel model) {
        float[] perturbed = values.clone();
        perturbed[index] =
                Math.min(perturbed[index] * factor, model.rule() instanceof NoisyOr ? 0.9999f : Float.MAX_VALUE);
        return perturbed;
    }

    @ParameterizedTest
    @MethodSource("allRules")
    void resultIsIndependentOfThreadCount(Rule<?> rule) {
        float[][] points = samplePoints(createModel(rule, 3, true), 1500);
        List<float[][]> fits = Stream.of(1, 3)
                .map(threads -> new Fitter(new Truncation(3, 2, 1), 4, Runner.threads(threads), Progress.NONE)
                        .fit(new CauseFamily(rule, 3), points, 6, 1)
                        .model()
                        .elements())
                .toList();
        assertArrayEquals(fits.get(0), fits.get(1));
    }

    @Test
    void approximateLogIsWithinTolerance() {
        new Random(5)
                .doubles(10_000, -700, 700)
                .forEach(log -> assertEquals(log, Cause.approximateLog(Math.exp(log)), 1e-5));
    }
}
