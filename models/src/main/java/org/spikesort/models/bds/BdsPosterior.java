package org.spikesort.models.bds;

import java.util.List;
import org.spikesort.compute.Runner;

/**
 * The posterior over the states and switches of one sequence.
 *
 * @param filtered the posterior at each step, given the observations up to that step
 * @param smoothed the posterior at each step, given all observations
 */
public record BdsPosterior(Trajectory filtered, Trajectory smoothed, double logLikelihood) {
    /**
     * The state and switch distributions at each time step.
     *
     * @param switches the probabilities of the switch into each step; the prior at step 0
     */
    public record Trajectory(Gaussian[] states, double[][] switches) {
        /** Returns the most probable switch at step {@code t}. */
        public int findMostProbableSwitch(int t) {
            int best = 0;
            for (int k = 1; k < switches[t].length; k++) {
                best = switches[t][k] > switches[t][best] ? k : best;
            }
            return best;
        }
    }

    /** Infers the posterior of each sequence, which has one row per time step and at least one row. */
    public static List<BdsPosterior> inferPosteriors(
            Bds system, Histories histories, List<double[][]> sequences, Runner runner) {
        Smoother smoother = new Smoother(system, histories);
        return runner.map(sequences.size(), n -> inferPosteriors(system, smoother, sequences.get(n)));
    }

    private static BdsPosterior inferPosteriors(Bds system, Smoother smoother, double[][] sequence) {
        Trajectory filtered =
                new Trajectory(new Gaussian[sequence.length], new double[sequence.length][system.switches()]);
        Trajectory smoothed =
                new Trajectory(new Gaussian[sequence.length], new double[sequence.length][system.switches()]);
        double logLikelihood = smoother.smoothSequence(sequence, new Smoother.Listener() {
            @Override
            public void onTransition(int t, int k, double weight, Kalman.Smoothed from, Gaussian to) {
                smoothed.switches[t][k] += weight;
            }

            @Override
            public void onState(int t, FilterStep filterStep, Gaussian state) {
                filtered.states[t] = filterStep.computeMergedState();
                smoothed.states[t] = state;
                for (int i = 0, count = filterStep.weights().length; i < count && t > 0; i++) {
                    filtered.switches[t][i / (count / system.switches())] +=
                            filterStep.weights()[i];
                }
            }
        });
        filtered.switches[0] = system.prior().clone();
        smoothed.switches[0] = system.prior().clone();
        return new BdsPosterior(filtered, smoothed, logLikelihood);
    }
}
