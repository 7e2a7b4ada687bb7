package org.spikesort.models.causes;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.spikesort.models.gsc.Gsc;
import org.spikesort.models.noisyor.NoisyOr;

/** Reference implementation of each model's joint probability, by enumeration. A state has one bit per cause. */
final class ReferenceJoint {
    private static final int GRID_NODES = 41;
    private static final double GRID_HALF_WIDTH = 4;

    private ReferenceJoint() {}

    static double[] enumerateJoints(CausesModel model, float[] point) {
        int[] observed = IntStream.range(0, point.length)
                .filter(d -> !Float.isNaN(point[d]))
                .toArray();
        double[] joints = new double[1 << model.size()];
        Arrays.setAll(joints, state -> {
            double prior = 1;
            for (int h = 0; h < model.size(); h++) {
                prior *= (state >> h & 1) == 0 ? 1 - model.activity(h) : model.activity(h);
            }
            Cause[] active = IntStream.range(0, model.size())
                    .filter(h -> (state >> h & 1) != 0)
                    .mapToObj(h -> model.causes()[h])
                    .toArray(Cause[]::new);
            if (model.rule() instanceof NoisyOr) {
                return prior * computeNoisyOrLikelihood(active, model.leak(), point, observed);
            }
            return prior
                    * (model.rule() instanceof Gsc
                            ? computeGscLikelihood(active, model.sigma(), point, observed)
                            : computeMcaLikelihood(
                                    active, 0, new double[point.length], model.sigma(), point, observed));
        });
        return joints;
    }

    static double computeLogLikelihood(CausesModel model, float[][] points) {
        return Arrays.stream(points)
                .mapToDouble(point ->
                        Math.log(Arrays.stream(enumerateJoints(model, point)).sum()))
                .sum();
    }

    private static double computeNoisyOrLikelihood(Cause[] active, float[] leak, float[] point, int[] observed) {
        double probability = 1;
        for (int d : observed) {
            double off = 1 - leak[d];
            for (Cause cause : active) {
                off *= 1 - cause.element()[d];
            }
            probability *= point[d] == 0 ? off : 1 - off;
        }
        return probability;
    }

    private static double computeGscLikelihood(Cause[] active, double sigma, float[] point, int[] observed) {
        if (observed.length == 0) {
            return 1;
        }
        RealMatrix covariance =
                MatrixUtils.createRealIdentityMatrix(observed.length).scalarMultiply(sigma * sigma);
        RealVector residual = selectObserved(point, observed);
        for (Cause cause : active) {
            RealVector element = selectObserved(cause.element(), observed);
            covariance = covariance.add(element.outerProduct(element).scalarMultiply(cause.variance()));
            residual = residual.subtract(element.mapMultiply(cause.mean()));
        }
        CholeskyDecomposition cholesky = new CholeskyDecomposition(covariance);
        return Math.exp(-residual.dotProduct(cholesky.getSolver().solve(residual)) / 2)
                / Math.sqrt(Math.pow(2 * Math.PI, observed.length) * cholesky.getDeterminant());
    }

    private static RealVector selectObserved(float[] values, int[] observed) {
        return MatrixUtils.createRealVector(
                Arrays.stream(observed).mapToDouble(d -> values[d]).toArray());
    }

    /** Returns the MCA likelihood, integrating the slabs from index {@code next} onwards over a grid. */
    private static double computeMcaLikelihood(
            Cause[] active, int next, double[] mean, double sigma, float[] point, int[] observed) {
        if (next == active.length) {
            double error = 0;
            for (int d : observed) {
                error += (point[d] - mean[d]) * (point[d] - mean[d]);
            }
            return Math.exp(-error / (2 * sigma * sigma)) / Math.pow(Math.sqrt(2 * Math.PI) * sigma, observed.length);
        }
        Cause cause = active[next];
        int nodes = cause.variance() == 0 ? 1 : GRID_NODES;
        double sum = 0;
        double weights = 0;
        for (int node = 0; node < nodes; node++) {
            double z = nodes == 1 ? 0 : GRID_HALF_WIDTH * (2.0 * node / (nodes - 1) - 1);
            double value = cause.mean() + z * Math.sqrt(cause.variance());
            double[] updatedMean = mean.clone();
            for (int d : observed) {
                updatedMean[d] =
                        Math.abs(value * cause.element()[d]) > Math.abs(mean[d]) ? value * cause.element()[d] : mean[d];
            }
            double weight = Math.exp(-z * z / 2);
            weights += weight;
            sum += weight * computeMcaLikelihood(active, next + 1, updatedMean, sigma, point, observed);
        }
        return sum / weights;
    }
}
