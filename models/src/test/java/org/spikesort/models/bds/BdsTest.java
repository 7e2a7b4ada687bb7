package org.spikesort.models.bds;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.spikesort.models.bds.Enumeration.extractBlock;
import static org.spikesort.models.bds.Enumeration.toMatrix;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.math3.filter.DefaultMeasurementModel;
import org.apache.commons.math3.filter.DefaultProcessModel;
import org.apache.commons.math3.filter.KalmanFilter;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.ejml.dense.row.RandomMatrices_DDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.IterationSettings;

class BdsTest {
    private static final Runner RUNNER = Runner.threads(2);
    private static final Histories ALL = Histories.truncated(1000);

    private final Random random = new Random(5);

    /** The sequence is longer than two of the smoother's blocks. */
    @Test
    void matchesKalmanFilterAndSmootherWithOneSwitch() {
        Bds system = createRandomSystem(3, 1, 2, 0.2);
        double[][] sequence = system.sampleSequence(2100, random).observations();
        RealMatrix a = toMatrix(system.transitions()[0], 3);
        RealMatrix gamma = toMatrix(system.stateNoise(), 3);
        RealVector[] means = new RealVector[sequence.length];
        RealMatrix[] covariances = new RealMatrix[sequence.length];
        BdsPosterior posterior = infer(system, Histories.DEFAULT, sequence);
        RealVector mean = new ArrayRealVector(system.initial().mean());
        RealMatrix covariance = toMatrix(system.initial().covariance(), 3);
        for (int t = 0; t < sequence.length; t++) {
            // KalmanFilter rejects a covariance that rounding has made asymmetric, so each step uses a new filter.
            KalmanFilter filter = new KalmanFilter(
                    new DefaultProcessModel(
                            a,
                            null,
                            gamma,
                            mean,
                            covariance.add(covariance.transpose()).scalarMultiply(0.5)),
                    new DefaultMeasurementModel(
                            toMatrix(system.observation(), 3), toMatrix(system.observationNoise(), 2)));
            if (t > 0) {
                filter.predict();
            }
            filter.correct(sequence[t]);
            mean = filter.getStateEstimationVector();
            covariance = filter.getErrorCovarianceMatrix();
            means[t] = mean;
            covariances[t] = covariance;
            assertState(mean, covariance, 0, posterior.filtered().states()[t]);
        }
        for (int t = sequence.length - 2; t >= 0; t--) {
            RealMatrix predicted =
                    a.multiply(covariances[t]).multiply(a.transpose()).add(gamma);
            RealMatrix gain = covariances[t].multiply(a.transpose()).multiply(MatrixUtils.inverse(predicted));
            mean = means[t].add(gain.operate(mean.subtract(a.operate(means[t]))));
            covariance = covariances[t].add(
                    gain.multiply(covariance.subtract(predicted)).multiply(gain.transpose()));
            assertState(mean, covariance, 0, posterior.smoothed().states()[t]);
        }
    }

    @ParameterizedTest
    @CsvSource({"2,2,3,7,true", "3,3,2,5,true", "1,2,1,6,false", "2,1,2,9,true", "2,2,2,1,true"})
    void matchesEnumerationWithoutTruncation(int states, int switches, int dimensions, int steps, boolean merging) {
        Bds system = createRandomSystem(states, switches, dimensions, 0.5);
        double[][] sequence = system.sampleSequence(steps, random).observations();
        Histories histories = new Histories(1000, merging);
        BdsPosterior posterior = infer(system, histories, sequence);
        Enumeration exact = new Enumeration(system, sequence);
        assertEquals(exact.logLikelihood, posterior.logLikelihood(), 1e-9);
        for (int t = 0; t < steps; t++) {
            Enumeration prefix = new Enumeration(system, Arrays.copyOf(sequence, t + 1));
            assertArrayEquals(prefix.switches[t], posterior.filtered().switches()[t], 1e-9);
            assertArrayEquals(exact.switches[t], posterior.smoothed().switches()[t], 1e-9);
            assertState(prefix.mean, prefix.covariance, t, posterior.filtered().states()[t]);
            assertState(exact.mean, exact.covariance, t, posterior.smoothed().states()[t]);
        }
        BdsStatistics moments =
                new BdsModel(histories).expect(system, List.<double[][]>of(sequence), IterationSettings.PLAIN);
        for (int k = 0; k < switches; k++) {
            double[] inputs = new double[states * states];
            double[] cross = new double[states * states];
            for (int t = 1; t < steps; t++) {
                SmallMatrixOps.add(inputs, 1, extractBlock(exact.moments[t][k], t - 1, t - 1, states));
                SmallMatrixOps.add(cross, 1, extractBlock(exact.moments[t][k], t, t - 1, states));
            }
            assertArrayEquals(inputs, moments.transitions[k].inputs, 1e-8);
            assertArrayEquals(cross, moments.transitions[k].cross, 1e-8);
        }
    }

    @Test
    void approachesExactSmootherWithMoreHistories() {
        Bds system = createRandomSystem(2, 2, 2, 0.2);
        List<double[][]> sequences = drawSequences(system, 30, 10);
        List<BdsPosterior> exact = BdsPosterior.inferPosteriors(system, ALL, sequences, RUNNER);
        double maxError = 0.03;
        for (int kept : new int[] {1, 4, 16}) {
            List<BdsPosterior> approximate =
                    BdsPosterior.inferPosteriors(system, Histories.truncated(kept), sequences, RUNNER);
            double error = IntStream.range(0, 300)
                    .mapToDouble(
                            i -> Math.abs(approximate.get(i / 10).smoothed().switches()[i % 10][0]
                                    - exact.get(i / 10).smoothed().switches()[i % 10][0]))
                    .average()
                    .orElseThrow();
            assertTrue(error < maxError, kept + " histories give a mean error of " + error);
            maxError = error / 2;
        }
    }

    /** At the maximum of EM's bound, a small change of any one parameter can only lower it. */
    @Test
    void updateMaximisesExpectedLogJoint() {
        Bds system = createRandomSystem(2, 2, 3, 0.5);
        BdsModel model = new BdsModel(ALL);
        List<double[][]> sequences = drawSequences(createRandomSystem(2, 2, 3, 0.5), 20, 5);
        Bds updated = model.update(
                system, model.expect(system, sequences, IterationSettings.PLAIN), IterationSettings.PLAIN, RUNNER);
        List<Enumeration> posteriors = sequences.stream()
                .map(sequence -> new Enumeration(system, sequence))
                .toList();
        double best = computeLowerBound(updated, sequences, posteriors);
        for (double[] array : List.of(
                updated.transitions()[0],
                updated.transitions()[1],
                updated.stateNoise(),
                updated.observation(),
                updated.observationNoise(),
                updated.initial().mean(),
                updated.initial().covariance())) {
            for (int i = 0; i < 2 * array.length; i++) {
                double old = array[i / 2];
                array[i / 2] += i % 2 == 0 ? 1e-4 : -1e-4;
                assertTrue(computeLowerBound(updated, sequences, posteriors) < best + 1e-9);
                array[i / 2] = old;
            }
        }
        double fraction = posteriors.stream()
                .flatMap(exact -> Arrays.stream(exact.switches).skip(1))
                .mapToDouble(p -> p[0])
                .average()
                .orElseThrow();
        assertEquals(fraction, updated.prior()[0], 1e-6);
    }

    /** Equation 5.5, without the switches' term and constants. */
    private static double computeLowerBound(Bds system, List<double[][]> sequences, List<Enumeration> posteriors) {
        int size = system.getStateDimension();
        RealMatrix w = toMatrix(system.observation(), size);
        double sum = 0;
        for (int n = 0; n < sequences.size(); n++) {
            Enumeration exact = posteriors.get(n);
            RealVector start = exact.mean
                    .getSubVector(0, size)
                    .subtract(new ArrayRealVector(system.initial().mean()));
            sum += computeGaussianTerm(
                    system.initial().covariance(),
                    1,
                    toMatrix(extractBlock(exact.covariance, 0, 0, size), size).add(start.outerProduct(start)));
            for (int t = 0; t < sequences.get(n).length; t++) {
                RealVector residual = new ArrayRealVector(sequences.get(n)[t])
                        .subtract(w.operate(exact.mean.getSubVector(t * size, size)));
                RealMatrix predictedCovariance = w.multiply(toMatrix(extractBlock(exact.covariance, t, t, size), size))
                        .multiply(w.transpose());
                sum += computeGaussianTerm(
                        system.observationNoise(), 1, predictedCovariance.add(residual.outerProduct(residual)));
                for (int k = 0; k < system.switches() && t > 0; k++) {
                    RealMatrix error = MatrixUtils.createRealMatrix(size, exact.mean.getDimension());
                    error.setSubMatrix(toMatrix(system.transitions()[k], size).getData(), 0, (t - 1) * size);
                    error.setSubMatrix(
                            toMatrix(SmallMatrixOps.createScaledIdentity(size, -1), size)
                                    .getData(),
                            0,
                            t * size);
                    sum += computeGaussianTerm(
                            system.stateNoise(),
                            exact.switches[t][k],
                            error.multiply(exact.moments[t][k]).multiply(error.transpose()));
                }
            }
        }
        return sum;
    }

    private static double computeGaussianTerm(double[] covariance, double weight, RealMatrix scatter) {
        RealMatrix stored = toMatrix(covariance, scatter.getRowDimension());
        var decomposition = new LUDecomposition(stored.add(stored.transpose()).scalarMultiply(0.5));
        return -0.5
                * (weight * Math.log(decomposition.getDeterminant())
                        + decomposition.getSolver().solve(scatter).getTrace());
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.2, 1e-10})
    void keepsCovariancesPositiveDefiniteAndCalibratedOver100000Steps(double noise) {
        Bds system = createRandomSystem(3, 2, 2, noise);
        Bds.Sample sample = system.sampleSequence(100_000, random);
        BdsPosterior posterior =
                infer(system, noise < 0.1 ? Histories.truncated(3) : Histories.MERGED, sample.observations());
        for (BdsPosterior.Trajectory trajectory : List.of(posterior.filtered(), posterior.smoothed())) {
            double distance = 0;
            for (int t = 0; t < sample.states().length; t++) {
                SmallMatrixOps.Inverse inverse = SmallMatrixOps.tryInvert(trajectory.states()[t].covariance(), 3);
                assertNotNull(inverse);
                double[] residual = SmallMatrixOps.sumScaled(sample.states()[t], -1, trajectory.states()[t].mean());
                distance += SmallMatrixOps.dot(residual, SmallMatrixOps.multiplyVector(inverse.matrix(), residual))
                        / 3
                        / sample.states().length;
            }
            assertEquals(1, distance, 0.1);
        }
    }

    @Test
    void throwsWhenUnobservedStateDiverges() {
        double[] identity = SmallMatrixOps.createScaledIdentity(2, 1);
        Bds system = new Bds(
                new double[] {1},
                new double[][] {{1, 0, 0, 10}},
                identity,
                new double[] {1, 0},
                new double[] {1},
                new Gaussian(new double[2], identity));
        assertThrows(ArithmeticException.class, () -> infer(system, Histories.DEFAULT, new double[500][1]));
    }

    @Test
    void learnsSameSystemFromUnequalSequencesOnAnyThreadCount() {
        Bds system = createRandomSystem(2, 2, 3, 0.05);
        List<double[][]> sequences = IntStream.range(0, 40)
                .mapToObj(n -> system.sampleSequence(1 + n, random).observations())
                .toList();
        BdsFitter fitter = BdsFitter.of(2, 2, 0);
        Bds learned = fitter.fit(sequences, Runner.threads(1), Progress.NONE).system();
        assertArrayEquals(
                learned.transitions(),
                fitter.fit(sequences, Runner.threads(3), Progress.NONE).system().transitions());
        double gain = computeLogLikelihood(learned, sequences) - computeLogLikelihood(system, sequences);
        assertTrue(gain > 0, "log likelihood gain over the true system: " + gain);
    }

    private static double computeLogLikelihood(Bds system, List<double[][]> sequences) {
        return BdsPosterior.inferPosteriors(system, Histories.DEFAULT, sequences, RUNNER).stream()
                .mapToDouble(BdsPosterior::logLikelihood)
                .sum();
    }

    private static void assertState(RealVector mean, RealMatrix covariance, int t, Gaussian state) {
        int size = state.mean().length;
        assertArrayEquals(mean.getSubVector(t * size, size).toArray(), state.mean(), 1e-9);
        assertArrayEquals(extractBlock(covariance, t, t, size), state.covariance(), 1e-9);
    }

    private static BdsPosterior infer(Bds system, Histories histories, double[][] sequence) {
        return BdsPosterior.inferPosteriors(system, histories, List.<double[][]>of(sequence), RUNNER)
                .get(0);
    }

    private List<double[][]> drawSequences(Bds system, int count, int steps) {
        return IntStream.range(0, count)
                .mapToObj(n -> system.sampleSequence(steps, random).observations())
                .toList();
    }

    private Bds createRandomSystem(int states, int switches, int dimensions, double noise) {
        double[] odds = random.doubles(switches, 1, 3).toArray();
        double[][] transitions = new double[switches][];
        Arrays.setAll(
                transitions,
                k -> SmallMatrixOps.multiplyScalar(
                        RandomMatrices_DDRM.orthogonal(states, states, random).data, 0.95 - 0.2 * k));
        return new Bds(
                SmallMatrixOps.multiplyScalar(odds, 1 / Arrays.stream(odds).sum()),
                transitions,
                drawCovariance(states, 0.1),
                random.doubles((long) dimensions * states, -1.5, 1.5).toArray(),
                drawCovariance(dimensions, noise),
                new Gaussian(random.doubles(states).toArray(), drawCovariance(states, 1)));
    }

    private double[] drawCovariance(int size, double scale) {
        double[] root = random.doubles((long) size * size, -0.7, 0.7).toArray();
        return SmallMatrixOps.multiplyScalar(
                SmallMatrixOps.sumScaled(
                        SmallMatrixOps.multiplyTransposed(root, root, size),
                        1,
                        SmallMatrixOps.createScaledIdentity(size, 0.5)),
                scale);
    }
}
