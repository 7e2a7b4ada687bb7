package org.spikesort.models.bds;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Random;

/**
 * A bilinear dynamical system (the thesis's chapter 5): {@code z_t = A_k z_(t-1) + noise} and
 * {@code y_t = W z_t + noise}, where the switch k is drawn independently at each step. Matrices are in row-major order.
 *
 * @param prior the probability of each switch (pi)
 * @param transitions the transition matrix of each switch (A)
 * @param stateNoise the state noise covariance (Gamma)
 * @param observation the observation matrix (W), with one row per observed dimension
 * @param observationNoise the observation noise covariance (Sigma)
 * @param initial the distribution of the first state (mu and R)
 */
public record Bds(
        double[] prior,
        double[][] transitions,
        double[] stateNoise,
        double[] observation,
        double[] observationNoise,
        Gaussian initial)
        implements Serializable {
    /**
     * One sampled sequence, indexed by time step.
     *
     * @param switches the switch of the transition into each step; the first has no effect
     */
    public record Sample(double[][] observations, double[][] states, int[] switches) {}

    public Bds {
        int states = initial.mean().length;
        int dimensions = observation.length / Math.max(1, states);
        if (dimensions == 0
                || observation.length != dimensions * states
                || observationNoise.length != (long) dimensions * dimensions
                || stateNoise.length != (long) states * states
                || initial.covariance().length != stateNoise.length
                || prior.length != transitions.length
                || !Arrays.stream(transitions).allMatch(a -> a.length == stateNoise.length)) {
            throw new IllegalArgumentException("matrix size mismatch for " + states + " states and " + prior.length
                    + " switches: observation has " + observation.length + " values, observationNoise "
                    + observationNoise.length + ", stateNoise " + stateNoise.length + ", the initial covariance "
                    + initial.covariance().length + " and the transitions "
                    + Arrays.stream(transitions).map(a -> a.length).toList());
        } else if (!Arrays.stream(prior).allMatch(p -> p > 0)
                || Math.abs(Arrays.stream(prior).sum() - 1) > 1e-6) {
            throw new IllegalArgumentException(
                    "the switch prior must be positive and sum to 1, got " + Arrays.toString(prior));
        }
    }

    /** The length of a state (H). */
    public int getStateDimension() {
        return initial.mean().length;
    }

    /** The length of an observation (D). */
    public int getObservationDimension() {
        return observation.length / getStateDimension();
    }

    /** The number of switches (C). */
    public int switches() {
        return prior.length;
    }

    /** Draws one sequence. */
    public Sample sampleSequence(int steps, Random random) {
        double[] stateRoot = SmallMatrixOps.computeCholesky(stateNoise, getStateDimension());
        double[] observationRoot = SmallMatrixOps.computeCholesky(observationNoise, getObservationDimension());
        Sample sample = new Sample(new double[steps][], new double[steps][], new int[steps]);
        for (int t = 0; t < steps; t++) {
            int k = 0;
            for (double remaining = random.nextDouble(); k < prior.length - 1 && remaining >= prior[k]; k++) {
                remaining -= prior[k];
            }
            sample.switches[t] = k;
            sample.states[t] = t == 0
                    ? drawGaussian(
                            initial.mean(),
                            SmallMatrixOps.computeCholesky(initial.covariance(), getStateDimension()),
                            random)
                    : drawGaussian(
                            SmallMatrixOps.multiplyVector(transitions[k], sample.states[t - 1]), stateRoot, random);
            sample.observations[t] =
                    drawGaussian(SmallMatrixOps.multiplyVector(observation, sample.states[t]), observationRoot, random);
        }
        return sample;
    }

    private static double[] drawGaussian(double[] mean, double[] root, Random random) {
        double[] white = new double[mean.length];
        Arrays.setAll(white, i -> random.nextGaussian());
        return SmallMatrixOps.sumScaled(mean, 1, SmallMatrixOps.multiplyVector(root, white));
    }
}
