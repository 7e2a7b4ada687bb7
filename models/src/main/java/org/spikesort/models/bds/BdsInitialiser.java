package org.spikesort.models.bds;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.spikesort.models.bds.BdsStatistics.Regression;
import org.spikesort.models.linear.SymmetricEigendecomposition;

/** Builds the initial parameters from which EM starts. */
final class BdsInitialiser {
    /** The fraction of the one-step prediction error that is initially assigned to each noise covariance. */
    private static final double NOISE_FRACTION = 0.3;

    /** Above this observation dimension, one extra lag is stacked instead of three, which would be slow. */
    private static final int MAX_STACKED_DIMENSION = 64;

    private BdsInitialiser() {}

    /**
     * Returns single-switch systems from several estimates of the states. A direction that is weakly observable in one
     * observation can be prominent in several consecutive ones, so no single estimate suits all data.
     */
    static List<Bds> fitLinearSystems(List<double[][]> sequences, int states) {
        List<Bds> estimates = List.of(
                fitLinearSystems(sequences, states, 0, true),
                fitLinearSystems(sequences, states, 0, false),
                fitLinearSystems(sequences, states, 1, false),
                fitLinearSystems(sequences, states, sequences.get(0)[0].length > MAX_STACKED_DIMENSION ? 1 : 3, true));
        return Stream.concat(estimates.stream(), estimates.stream().map(BdsInitialiser::withZeroTransition))
                .toList();
    }

    /**
     * Fits a single-switch system whose states are the principal components of stacked consecutive observations. The
     * stack has enough lags for at least {@code states} values, plus {@code extraLags}.
     */
    private static Bds fitLinearSystems(List<double[][]> sequences, int states, int extraLags, boolean standardised) {
        int dimensions = sequences.get(0)[0].length;
        int lags = Math.ceilDiv(states, dimensions) + extraLags;
        double[] projection = computeProjection(sequences, lags, states, standardised);
        Regression transition = new Regression(states, states);
        Regression observation = new Regression(states, dimensions);
        for (double[][] sequence : sequences) {
            double[] previousState = new double[0];
            for (int t = 0; t < sequence.length; t++) {
                double[] state = SmallMatrixOps.multiplyVector(projection, stackObservations(sequence, t, lags));
                observation.add(state, sequence[t]);
                if (t > 0) {
                    transition.add(previousState, state);
                }
                previousState = state;
            }
        }
        double[] a = transition.solve(new double[states * states]);
        double[] w = observation.solve(new double[dimensions * states]);
        double[] error = BdsModel.estimateNoiseCovariance(transition.computeResidualScatter(a), transition, states);
        error = SmallMatrixOps.sumScaled(error, 1, SmallMatrixOps.createScaledIdentity(states, 1e-6));
        double[] residualCovariance =
                BdsModel.estimateNoiseCovariance(observation.computeResidualScatter(w), observation, dimensions);
        return new Bds(
                new double[] {1},
                new double[][] {a},
                SmallMatrixOps.multiplyScalar(error, NOISE_FRACTION),
                w,
                SmallMatrixOps.sumScaled(
                        residualCovariance, NOISE_FRACTION, SmallMatrixOps.transformCovariance(w, error, states)),
                new Gaussian(new double[states], SmallMatrixOps.createScaledIdentity(states, 1)));
    }

    /** Concatenates the observations {@code t} down to {@code t - lags + 1}. Negative indices are clamped to 0. */
    private static double[] stackObservations(double[][] sequence, int t, int lags) {
        int dimensions = sequence[t].length;
        double[] window = new double[lags * dimensions];
        for (int lag = 0; lag < lags; lag++) {
            System.arraycopy(sequence[Math.max(0, t - lag)], 0, window, lag * dimensions, dimensions);
        }
        return window;
    }

    /**
     * Returns the projection of stacked observations onto their {@code count} leading components, scaled to a mean
     * square of 1. If {@code standardised}, it is invariant to the scale of each dimension.
     */
    private static double[] computeProjection(List<double[][]> sequences, int lags, int count, boolean standardised) {
        int size = lags * sequences.get(0)[0].length;
        int steps = sequences.stream().mapToInt(sequence -> sequence.length).sum();
        double[] moments = new double[size * size];
        for (double[][] sequence : sequences) {
            for (int t = 0; t < sequence.length; t++) {
                double[] window = stackObservations(sequence, t, lags);
                SmallMatrixOps.addOuter(moments, 1.0 / steps, window, window);
            }
        }
        double[] scales = new double[size];
        double mean = SmallMatrixOps.dot(moments, SmallMatrixOps.createScaledIdentity(size, 1.0 / size));
        Arrays.setAll(
                scales, i -> 1 / Math.sqrt(standardised && moments[i * size + i] > 0 ? moments[i * size + i] : mean));
        Arrays.setAll(moments, i -> moments[i] * scales[i / size] * scales[i % size]);
        SymmetricEigendecomposition eigen = decomposeSymmetric(
                SmallMatrixOps.sumScaled(moments, 1, SmallMatrixOps.createScaledIdentity(size, 1e-9)), size);
        double[] projection = new double[count * size];
        Arrays.setAll(
                projection,
                i -> eigen.eigenvectors()[i / size][i % size]
                        * scales[i % size]
                        / Math.sqrt(Math.max(1e-9, eigen.eigenvalues()[i / size])));
        return projection;
    }

    /**
     * Returns a system with {@code switches} copies of the transition, each randomly perturbed on the scale of the
     * state noise.
     */
    static Bds perturbTransitions(Bds linear, int switches, Random random) {
        double[][] transitions = new double[switches][];
        Arrays.setAll(
                transitions,
                k -> SmallMatrixOps.sumScaled(linear.transitions()[0], 1, drawPerturbation(linear, random)));
        double[] prior = new double[switches];
        Arrays.fill(prior, 1.0 / switches);
        return withSwitches(linear, prior, transitions);
    }

    /**
     * Returns a system in which the switch {@code removed} is discarded and the switch {@code halved} is split in two.
     */
    static Bds splitSwitch(Bds system, int removed, int halved, Random random) {
        double[] perturbation = drawPerturbation(system, random);
        double[][] transitions = system.transitions().clone();
        transitions[removed] = SmallMatrixOps.sumScaled(transitions[halved], 0.5, perturbation);
        transitions[halved] = SmallMatrixOps.sumScaled(transitions[halved], -0.5, perturbation);
        double[] prior = system.prior().clone();
        prior[removed] = (prior[removed] + prior[halved]) / 2;
        prior[halved] = prior[removed];
        return withSwitches(system, prior, transitions);
    }

    /** Returns a single-switch system with a zero transition matrix, which favours no transition. */
    private static Bds withZeroTransition(Bds linear) {
        int states = linear.getStateDimension();
        return new Bds(
                linear.prior(),
                new double[][] {new double[states * states]},
                SmallMatrixOps.createScaledIdentity(states, 0.5),
                linear.observation(),
                linear.observationNoise(),
                linear.initial());
    }

    /**
     * Returns a system in which switch {@code k} reflects the state along the least observable direction, before or
     * after its transition. The sign of that direction is the most frequent local optimum, which EM cannot leave.
     */
    static Bds reflectSwitch(Bds system, int k, boolean before, boolean after) {
        int states = system.getStateDimension();
        double[] root = SmallMatrixOps.computeCholesky(system.stateNoise(), states);
        double[] observedPrecision = SmallMatrixOps.transformCovariance(
                SmallMatrixOps.transposeMatrix(root, states), new Kalman(system).getObservedPrecision(), states);
        double[] leastObservable = decomposeSymmetric(observedPrecision, states).eigenvectors()[states - 1];
        double[] reflection = SmallMatrixOps.createScaledIdentity(states, 1);
        SmallMatrixOps.addOuter(
                reflection,
                -2,
                SmallMatrixOps.multiplyVector(root, leastObservable),
                SmallMatrixOps.multiplyVector(SmallMatrixOps.invertCholeskyFactor(root, states), leastObservable));
        double[][] transitions = system.transitions().clone();
        transitions[k] = before ? SmallMatrixOps.multiplyMatrices(transitions[k], reflection, states) : transitions[k];
        transitions[k] = after ? SmallMatrixOps.multiplyMatrices(reflection, transitions[k], states) : transitions[k];
        return withSwitches(system, system.prior(), transitions);
    }

    /** Decomposes the symmetric matrix given by the lower triangle of {@code symmetric}. */
    private static SymmetricEigendecomposition decomposeSymmetric(double[] symmetric, int size) {
        double[] matrix = new double[size * size];
        for (int r = 0; r < size; r++) {
            for (int c = 0; c < size; c++) {
                matrix[r * size + c] = symmetric[Math.max(r, c) * size + Math.min(r, c)];
            }
        }
        return SymmetricEigendecomposition.decomposeMatrix(matrix, size);
    }

    private static double[] drawPerturbation(Bds system, Random random) {
        int states = system.getStateDimension();
        double[] white = new double[states * states];
        Arrays.setAll(white, i -> random.nextGaussian() / Math.sqrt(states));
        return SmallMatrixOps.multiplyMatrices(
                SmallMatrixOps.computeCholesky(system.stateNoise(), states), white, states);
    }

    /** Returns the same system with its switches in order of decreasing prior probability. */
    static Bds sortSwitches(Bds system) {
        List<Integer> order = IntStream.range(0, system.switches())
                .boxed()
                .sorted(Comparator.comparingDouble(k -> -system.prior()[k]))
                .toList();
        return withSwitches(
                system,
                order.stream().mapToDouble(k -> system.prior()[k]).toArray(),
                order.stream().map(k -> system.transitions()[k]).toArray(double[][]::new));
    }

    private static Bds withSwitches(Bds system, double[] prior, double[][] transitions) {
        return new Bds(
                prior,
                transitions,
                system.stateNoise(),
                system.observation(),
                system.observationNoise(),
                system.initial());
    }
}
