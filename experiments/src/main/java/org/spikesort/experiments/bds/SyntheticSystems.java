package org.spikesort.experiments.bds;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.RandomMatrices_DDRM;
import org.spikesort.models.bds.Bds;
import org.spikesort.models.bds.BdsPosterior;
import org.spikesort.models.bds.Gaussian;
import org.spikesort.models.bds.SmallMatrixOps;

/** The ground-truth systems of the BDS experiments, and the accuracy metrics of inference and learning. */
final class SyntheticSystems {
    /** The system of the thesis's section 5.3.1. */
    static final Bds THESIS = new Bds(
            new double[] {1.0 / 3, 2.0 / 3},
            new double[][] {{1, 1, 0, 1}, {1, 0, 0, 1}},
            SmallMatrixOps.createScaledIdentity(2, 0.05),
            new double[] {1, 2, 0, 1},
            SmallMatrixOps.createScaledIdentity(2, 0.2),
            new Gaussian(new double[] {1, 1}, SmallMatrixOps.createScaledIdentity(2, 1)));

    /** A learned system's transitions in the true basis and order, and the largest of their relative errors. */
    record Recovery(double[][] transitions, double error) {}

    private SyntheticSystems() {}

    /** Each transition is a random rotation or reflection that shrinks the state by 2 to 10%; W is Gaussian. */
    static Bds createRandom(int states, int switches, int dimensions, Random random) {
        double[] weights = random.doubles(switches, 1, 2).toArray();
        double[][] transitions = new double[switches][];
        Arrays.setAll(
                transitions,
                k -> SmallMatrixOps.multiplyScalar(
                        RandomMatrices_DDRM.orthogonal(states, states, random).data, 0.9 + 0.08 * random.nextDouble()));
        return new Bds(
                SmallMatrixOps.multiplyScalar(
                        weights, 1 / Arrays.stream(weights).sum()),
                transitions,
                SmallMatrixOps.createScaledIdentity(states, 0.05),
                RandomMatrices_DDRM.rectangleGaussian(dimensions, states, 0, 1, random).data,
                SmallMatrixOps.createScaledIdentity(dimensions, 0.2),
                new Gaussian(new double[states], SmallMatrixOps.createScaledIdentity(states, 1)));
    }

    /** Samples as much data as the thesis: 200 sequences of 50 steps. */
    static List<Bds.Sample> sampleSequences(Bds system, Random random) {
        return IntStream.range(0, 200)
                .mapToObj(n -> system.sampleSequence(50, random))
                .toList();
    }

    static List<double[][]> getObservations(List<Bds.Sample> samples) {
        return samples.stream().map(Bds.Sample::observations).toList();
    }

    /** Returns the fraction of a sequence's transitions whose most probable switch is the true one. */
    static double computeAccuracy(Bds.Sample truth, BdsPosterior.Trajectory trajectory) {
        return IntStream.range(1, truth.switches().length)
                .mapToDouble(t -> trajectory.findMostProbableSwitch(t) == truth.switches()[t] ? 1 : 0)
                .average()
                .orElseThrow();
    }

    /**
     * Compares the transitions in the basis that best maps the learned W to the true W, which must have full column
     * rank.
     */
    static Recovery computeRecovery(Bds truth, Bds learned) {
        int states = truth.getStateDimension();
        DMatrixRMaj toTruth = new DMatrixRMaj(states, states);
        CommonOps_DDRM.solve(
                DMatrixRMaj.wrap(
                        truth.getObservationDimension(),
                        states,
                        truth.observation().clone()),
                DMatrixRMaj.wrap(
                        truth.getObservationDimension(),
                        states,
                        learned.observation().clone()),
                toTruth);
        DMatrixRMaj fromTruth = toTruth.copy();
        CommonOps_DDRM.invert(fromTruth);
        List<double[]> transformed = Arrays.stream(learned.transitions())
                .map(a -> SmallMatrixOps.multiplyMatrices(
                        SmallMatrixOps.multiplyMatrices(toTruth.data, a, states), fromTruth.data, states))
                .toList();
        return findBestPermutation(truth, List.of(), transformed);
    }

    /** Appends every permutation of {@code remaining} to {@code assigned}, and returns the order of lowest error. */
    private static Recovery findBestPermutation(Bds truth, List<double[]> assigned, List<double[]> remaining) {
        if (remaining.isEmpty()) {
            double error = IntStream.range(0, assigned.size())
                    .mapToDouble(k -> computeRelativeError(truth.transitions()[k], assigned.get(k)))
                    .max()
                    .orElseThrow();
            return new Recovery(assigned.toArray(double[][]::new), error);
        }
        return IntStream.range(0, remaining.size())
                .mapToObj(next -> {
                    List<double[]> extended = new ArrayList<>(assigned);
                    List<double[]> rest = new ArrayList<>(remaining);
                    extended.add(rest.remove(next));
                    return findBestPermutation(truth, extended, rest);
                })
                .min(Comparator.comparingDouble(Recovery::error))
                .orElseThrow();
    }

    private static double computeRelativeError(double[] truth, double[] learned) {
        double[] error = SmallMatrixOps.sumScaled(learned, -1, truth);
        return Math.sqrt(SmallMatrixOps.dot(error, error) / SmallMatrixOps.dot(truth, truth));
    }
}
