package org.spikesort.models.bds;

import java.util.Arrays;
import org.apache.commons.math3.util.FastMath;
import org.spikesort.models.bds.SmallMatrixOps.Inverse;

/**
 * One step of the Kalman filter and smoother, conditioned on the switch. Both add precisions and never subtract
 * covariances, so covariances stay positive definite. Neither step inverts a matrix of the observation's dimension.
 */
final class Kalman {
    /** A state after an observation, with the inverse of its covariance, and the observation's log density. */
    record Corrected(Gaussian state, double[] precision, double logDeterminant, double logLikelihood) {}

    /** A smoothed state, and the covariance of the next state with it. */
    record Smoothed(Gaussian state, double[] crossCovariance) {}

    private final Bds system;
    private final int size;

    /** Whitens the observation noise. The other fields are in whitened units. */
    private final double[] whitener;

    private final double[] observation;
    private final double[] backProjection;
    private final double[] observedPrecision;
    private final double logConstant;

    /** For each switch, {@code A' Gamma^-1} and {@code A' Gamma^-1 A}. */
    private final double[][] backwardMaps;

    private final double[][] backwardPrecisions;

    Kalman(Bds system) {
        this.system = system;
        size = system.getStateDimension();
        int dimensions = system.getObservationDimension();
        double[] root = SmallMatrixOps.computeCholesky(system.observationNoise(), dimensions);
        whitener = SmallMatrixOps.transposeMatrix(SmallMatrixOps.invertCholeskyFactor(root, dimensions), dimensions);
        observation = SmallMatrixOps.multiplyMatrices(whitener, system.observation(), dimensions);
        backProjection = SmallMatrixOps.transposeMatrix(observation, dimensions);
        observedPrecision = SmallMatrixOps.multiplyTransposed(backProjection, backProjection, dimensions);
        double logDeterminant = 0;
        for (int d = 0; d < dimensions; d++) {
            logDeterminant += 2 * FastMath.log(root[d * dimensions + d]);
        }
        logConstant = logDeterminant + dimensions * FastMath.log(2 * Math.PI);
        double[] precision = SmallMatrixOps.invert(system.stateNoise(), size).matrix();
        backwardMaps = new double[system.switches()][];
        backwardPrecisions = new double[system.switches()][];
        Arrays.setAll(
                backwardMaps,
                k -> SmallMatrixOps.multiplyMatrices(
                        SmallMatrixOps.transposeMatrix(system.transitions()[k], size), precision, size));
        Arrays.setAll(
                backwardPrecisions,
                k -> SmallMatrixOps.multiplyMatrices(backwardMaps[k], system.transitions()[k], size));
    }

    /** Returns the precision that one observation adds to a state: {@code W' Sigma^-1 W}. */
    double[] getObservedPrecision() {
        return observedPrecision;
    }

    double[] whiten(double[] observed) {
        return SmallMatrixOps.multiplyVector(whitener, observed);
    }

    Gaussian predict(Gaussian state, int k) {
        double[] transition = system.transitions()[k];
        double[] covariance = SmallMatrixOps.transformCovariance(transition, state.covariance(), size);
        SmallMatrixOps.add(covariance, 1, system.stateNoise());
        return new Gaussian(SmallMatrixOps.multiplyVector(transition, state.mean()), covariance);
    }

    Corrected correct(Gaussian predicted, double[] whitened) {
        Inverse predictedInverse = SmallMatrixOps.invert(predicted.covariance(), size);
        double[] precision = SmallMatrixOps.sumScaled(predictedInverse.matrix(), 1, observedPrecision);
        Inverse correctedInverse = SmallMatrixOps.invert(precision, size);
        double[] innovation =
                SmallMatrixOps.sumScaled(whitened, -1, SmallMatrixOps.multiplyVector(observation, predicted.mean()));
        double[] meanShift = SmallMatrixOps.multiplyVector(
                correctedInverse.matrix(), SmallMatrixOps.multiplyVector(backProjection, innovation));
        double[] residual =
                SmallMatrixOps.sumScaled(innovation, -1, SmallMatrixOps.multiplyVector(observation, meanShift));
        double distance = SmallMatrixOps.dot(residual, residual)
                + SmallMatrixOps.dot(meanShift, SmallMatrixOps.multiplyVector(predictedInverse.matrix(), meanShift));
        return new Corrected(
                new Gaussian(SmallMatrixOps.sumScaled(predicted.mean(), 1, meanShift), correctedInverse.matrix()),
                precision,
                -correctedInverse.logDeterminant(),
                -0.5
                        * (distance
                                + predictedInverse.logDeterminant()
                                + correctedInverse.logDeterminant()
                                + logConstant));
    }

    /**
     * Applies the Rauch-Tung-Striebel step to {@code filtered}, given switch {@code k} and the smoothed {@code next}
     * state.
     */
    Smoothed smooth(Gaussian filtered, double[] filteredPrecision, int k, Gaussian next) {
        double[] covariance = SmallMatrixOps.invert(
                        SmallMatrixOps.sumScaled(filteredPrecision, 1, backwardPrecisions[k]), size)
                .matrix();
        double[] gain = SmallMatrixOps.multiplyMatrices(covariance, backwardMaps[k], size);
        double[] innovation = SmallMatrixOps.sumScaled(
                next.mean(), -1, SmallMatrixOps.multiplyVector(system.transitions()[k], filtered.mean()));
        SmallMatrixOps.add(covariance, 1, SmallMatrixOps.transformCovariance(gain, next.covariance(), size));
        return new Smoothed(
                new Gaussian(
                        SmallMatrixOps.sumScaled(filtered.mean(), 1, SmallMatrixOps.multiplyVector(gain, innovation)),
                        covariance),
                SmallMatrixOps.multiplyTransposed(next.covariance(), gain, size));
    }
}
