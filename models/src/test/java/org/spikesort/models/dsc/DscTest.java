package org.spikesort.models.dsc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.StateSet;
import org.spikesort.models.em.Trainer;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.nmf.Nmf;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.Fitter;

class DscTest {
    private static final Trainer TRAINER = new Trainer(Runner.threads(2), Progress.NONE, "learn");

    static Stream<DictionaryShape> smallShapes() {
        return Stream.of(DictionaryShape.dsc(4, 6), DictionaryShape.idsc(3, 5, 7), new DictionaryShape(2, 3, 2, 3));
    }

    /** Random elements, which are zero within {@code shifts - 1} frames of their ends if {@code centred}. */
    private static DscParameters createGroundTruth(
            DictionaryShape shape, float[] values, double[] prior, double sigma, boolean centred) {
        Random random = new Random(1);
        float[] weights = new float[shape.elements() * shape.getElementLength()];
        int edge = centred ? (shape.shifts() - 1) * shape.channels() : 0;
        for (int i = 0; i < weights.length; i++) {
            int d = i % shape.getElementLength();
            weights[i] = d < edge || d >= shape.getElementLength() - edge ? 0 : (float) (3 * random.nextGaussian());
        }
        return DscParameters.withSharedPrior(shape, values, weights, prior, sigma);
    }

    private static DscParameters createSmallModel(DictionaryShape shape) {
        return createGroundTruth(shape, new float[] {1, -0.5f}, new double[] {0.2, 0.1}, 2, false);
    }

    /** The log joint of every state with a point, from the definition: the mean is recomputed for each state. */
    private static double[] computeLogJoints(DscParameters dictionary, float[] point) {
        DictionaryShape shape = dictionary.getShape();
        int choices = 1 + shape.shifts() * dictionary.getValues().length;
        double[] joints = new double[(int) Math.pow(choices, shape.elements())];
        for (int state = 0; state < joints.length; state++) {
            double[] mean = new double[point.length];
            for (int element = 0, rest = state; element < shape.elements(); element++, rest /= choices) {
                int choice = rest % choices - 1;
                if (choice < 0) {
                    joints[state] += Math.log(1 - dictionary.activity(element));
                    continue;
                }
                int level = choice / shape.shifts();
                joints[state] += Math.log(dictionary.getPriors()[element][level] / shape.shifts());
                float[] waveform = dictionary.element(element);
                for (int d = 0; d < point.length; d++) {
                    mean[d] += dictionary.getValues()[level] * waveform[choice % shape.shifts() * shape.channels() + d];
                }
            }
            for (int d = 0; d < point.length; d++) {
                double z = (point[d] - mean[d]) / dictionary.sigma();
                joints[state] -=
                        Double.isNaN(z) ? 0 : z * z / 2 + Math.log(Math.sqrt(2 * Math.PI) * dictionary.sigma());
            }
        }
        return joints;
    }

    /** Draws points, of which every second one has a quarter of its values missing. */
    private static float[][] sampleWithMissingValues(DscParameters dictionary, int count, Random random) {
        float[][] points = dictionary.sample(count, random);
        for (int n = 0; n < count; n += 2) {
            for (int d = 0; d < points[n].length; d++) {
                points[n][d] *= random.nextInt(4) == 0 ? Float.NaN : 1;
            }
        }
        return points;
    }

    private static double logSumExp(double[] logs) {
        return Math.log(Arrays.stream(logs).map(Math::exp).sum());
    }

    @ParameterizedTest
    @MethodSource("smallShapes")
    void matchesLikelihoodOfDefinition(DictionaryShape shape) {
        DscParameters dictionary = createSmallModel(shape);
        Encoder exact = new Encoder(dictionary, StateSet.ALL, 0);
        Encoder truncated = new Encoder(dictionary, new Truncation(4, 4, 3), 0);
        for (float[] point : sampleWithMissingValues(dictionary, 30, new Random(2))) {
            exact.encode(point, 0);
            truncated.encode(point, 0);
            assertEquals(logSumExp(computeLogJoints(dictionary, point)), exact.getLogLikelihood(), 1e-4);
            assertEquals(exact.getLogLikelihood(), truncated.getLogLikelihood(), 1e-2);
        }
    }

    @ParameterizedTest
    @MethodSource("smallShapes")
    void updateMaximisesExpectedLogJoint(DictionaryShape shape) {
        DscParameters old = createSmallModel(shape);
        float[][] points = sampleWithMissingValues(old, 40, new Random(3));
        Dsc model = new Dsc(StateSet.ALL, false, 0);
        DscParameters best = model.update(
                old, model.expect(old, points, IterationSettings.PLAIN), IterationSettings.PLAIN, Runner.threads(1));
        double maximum = computeExpectedLogJoint(old, best, points);
        for (float perturbation : new float[] {-0.01f, 0.01f}) {
            for (int i = 0; i < best.getWeights().length; i++) {
                float[] weights = best.getWeights().clone();
                weights[i] += perturbation;
                DscParameters perturbed =
                        new DscParameters(shape, best.getValues(), weights, best.getPriors(), best.sigma());
                assertTrue(computeExpectedLogJoint(old, perturbed, points) < maximum, "weight " + i);
            }
            double[][] priors = best.getPriors().clone();
            priors[1] = new double[] {priors[1][0], priors[1][1] * (1 + perturbation)};
            for (DscParameters perturbed : List.of(
                    new DscParameters(shape, best.getValues(), best.getWeights(), priors, best.sigma()),
                    new DscParameters(
                            shape,
                            best.getValues(),
                            best.getWeights(),
                            best.getPriors(),
                            best.sigma() + perturbation))) {
                assertTrue(computeExpectedLogJoint(old, perturbed, points) < maximum);
            }
        }
    }

    @Test
    void nmfMaximisesTheExpectedLogJointAmongNonNegativeElements() {
        DictionaryShape shape = DictionaryShape.dsc(4, 6);
        DscParameters old = createGroundTruth(shape, new float[] {1}, new double[] {0.3}, 2, false);
        float[][] points = sampleWithMissingValues(old, 60, new Random(7));
        Truncation all = new Truncation(4, 4, 1).withMargin(Double.POSITIVE_INFINITY);
        DscParameters best = new Fitter(all, 0, Runner.threads(1), Progress.NONE)
                .resume(new Nmf(4), Fitter.Result.of(old), Schedule.plain(1), points)
                .model();
        double maximum = computeExpectedLogJoint(old, best, points);
        int zeros = 0;
        for (int i = 0; i < best.getWeights().length; i++) {
            assertTrue(best.getWeights()[i] >= 0);
            zeros += best.getWeights()[i] == 0 ? 1 : 0;
            for (float perturbation : new float[] {-0.01f, 0.01f}) {
                float[] weights = best.getWeights().clone();
                weights[i] += perturbation;
                assertTrue(weights[i] < 0 || computeExpectedLogJoint(old, best.withWeights(weights), points) < maximum);
            }
        }
        assertTrue(zeros > 3);
    }

    private static double computeExpectedLogJoint(
            DscParameters posteriorOf, DscParameters dictionary, float[][] points) {
        double sum = 0;
        for (float[] point : points) {
            double[] old = computeLogJoints(posteriorOf, point);
            double[] joints = computeLogJoints(dictionary, point);
            double evidence = logSumExp(old);
            for (int state = 0; state < old.length; state++) {
                sum += Math.exp(old[state] - evidence) * joints[state];
            }
        }
        return sum;
    }

    @ParameterizedTest
    @MethodSource("smallShapes")
    void exactEmNeverLowersTheLikelihood(DictionaryShape shape) {
        DscParameters truth = createSmallModel(shape);
        float[][] points = sampleWithMissingValues(truth, 200, new Random(4));
        Dsc model = new Dsc(StateSet.ALL, true, 0);
        List<Double> likelihoods = TRAINER.train(
                        model,
                        new Discrete(shape, truth.getValues()).start(points, 0, 0),
                        DataMatrices.splitIntoBatches(points, shape.getAtomCount()),
                        Schedule.plain(40))
                .freeEnergies();
        for (int i = 1; i < likelihoods.size(); i++) {
            assertTrue(likelihoods.get(i) > likelihoods.get(i - 1) - 1e-6, "iteration " + i);
        }
        assertTrue(likelihoods.get(39) > likelihoods.get(0) + 0.1);
    }

    @Test
    void dscRecoversItsParametersFromNoise() {
        DscParameters truth =
                createGroundTruth(DictionaryShape.dsc(8, 25), new float[] {1, 2}, new double[] {0.12, 0.06}, 1, false);
        assertRecovers(truth, new Truncation(7, 5, 1), 0.02);
    }

    @Test
    void idscRecoversItsParametersFromNoise() {
        DscParameters truth =
                createGroundTruth(DictionaryShape.idsc(3, 20, 24), new float[] {1}, new double[] {0.25}, 1, true);
        assertRecovers(truth, new Truncation(3, 3, 3), 0.02);
    }

    /**
     * A fifth of the points have more than two causes, and the uncorrected counts of the rest would give a prior of
     * 0.15.
     */
    @Test
    void recoversDscParametersWithTrimming() {
        DscParameters truth =
                createGroundTruth(DictionaryShape.dsc(8, 25), new float[] {1}, new double[] {0.2}, 1, false);
        assertRecovers(truth, new Truncation(6, 2, 1), 0.05);
    }

    @Test
    void recoversIdscParametersWithTrimming() {
        DscParameters truth =
                createGroundTruth(DictionaryShape.idsc(4, 20, 24), new float[] {1}, new double[] {0.3}, 1, true);
        assertRecovers(truth, new Truncation(4, 2, 3), 0.05);
    }

    /** As in photographs, some points are nearly empty, and others have many more causes than gamma. */
    @Test
    void trimmingConvergesOnPointsOfMixedSparsity() {
        DictionaryShape shape = DictionaryShape.dsc(30, 100);
        float[] values = {1};
        Random random = new Random(7);
        float[][] points = Stream.of(0.01, 0.25, 0.25, 0.25, 0.25)
                .map(pi -> createGroundTruth(shape, values, new double[] {pi}, 1, false))
                .flatMap(source -> Stream.of(source.sample(200, random)))
                .toArray(float[][]::new);
        Fitter.Result<DscParameters> start =
                Fitter.Result.of(createGroundTruth(shape, values, new double[] {0.1}, 1, false));
        List<Fitter.Iteration> history = new Fitter(new Truncation(8, 3, 1), 0, Runner.threads(2), Progress.NONE)
                .resume(new Discrete(shape, values), start, Schedule.plain(30).withCut(Ramp.constant(1)), points)
                .history();
        assertEquals(history.get(28).crowdedness(), history.get(29).crowdedness(), 0.02);
        assertEquals(history.get(28).sigma(), history.get(29).sigma(), 0.05);
    }

    private static void assertRecovers(DscParameters truth, Truncation states, double sigmaTolerance) {
        DictionaryShape shape = truth.getShape();
        float[][] points = truth.sample(3000, new Random(5));
        DscParameters learned = new Fitter(states, 0, Runner.threads(2), Progress.NONE)
                .fit(new Discrete(shape, truth.getValues()), points, Fitter.DEFAULT_ITERATIONS, Fitter.DEFAULT_ROUNDS)
                .model();
        assertEquals(truth.sigma(), learned.sigma(), sigmaTolerance);
        assertArrayEquals(truth.getPriors()[0], learned.getPriors()[0], 0.015);
        Set<Integer> matched = new HashSet<>();
        for (int h = 0; h < shape.elements(); h++) {
            for (int g = 0; g < shape.elements(); g++) {
                if (computeRelativeError(truth.element(h), learned.element(g)) < 0.06) {
                    matched.add(h);
                }
            }
        }
        assertEquals(shape.elements(), matched.size());
    }

    private static double computeRelativeError(float[] truth, float[] learned) {
        double error = 0;
        double energy = 0;
        for (int d = 0; d < truth.length; d++) {
            error += Math.pow(truth[d] - learned[d], 2);
            energy += truth[d] * truth[d];
        }
        return Math.sqrt(error / energy);
    }

    @Test
    void givesSameWeightsOnAnyThreadCount() {
        DictionaryShape shape = DictionaryShape.idsc(3, 5, 7);
        float[][] points = createSmallModel(shape).sample(2500, new Random(6));
        Dsc model = new Dsc(new Truncation(3, 2, 2), true, 0);
        DscParameters start = new Discrete(shape, new float[] {1}).start(points, 0, 0);
        Batches<float[][]> batches = DataMatrices.splitIntoBatches(points, shape.getAtomCount());
        Schedule schedule = Schedule.plain(4).withNoise(Ramp.constant(0.1)).withCut(Ramp.constant(1));
        Trainer singleThreaded = new Trainer(Runner.threads(1), Progress.NONE, "learn");
        assertArrayEquals(
                singleThreaded
                        .train(model, start, batches, schedule)
                        .parameters()
                        .getWeights(),
                TRAINER.train(model, start, batches, schedule).parameters().getWeights());
    }
}
