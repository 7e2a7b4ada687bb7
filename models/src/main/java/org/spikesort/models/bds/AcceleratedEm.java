package org.spikesort.models.bds;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.bds.BdsFitter.Result;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Trainer;

/**
 * EM on fixed data with momentum, since plain EM converges slowly where state noise and observation noise are
 * confounded. Each iteration extrapolates beyond the last update, and backtracks if the likelihood decreases.
 */
final class AcceleratedEm {
    private static final int BATCH_STEPS = 250;

    /** EM stops when an iteration gains fewer than this many nats per time step. */
    private static final double TOLERANCE_NATS_PER_STEP = 2e-5;

    /** The gain is averaged over this many iterations. */
    private static final int GAIN_WINDOW_ITERATIONS = 3;

    private final BdsModel model;
    private final Batches<List<double[][]>> batches;
    private final Trainer trainer;

    AcceleratedEm(Histories histories, List<double[][]> sequences, Runner runner) {
        model = new BdsModel(histories);
        trainer = new Trainer(runner, Progress.NONE, "");
        List<List<double[][]>> groups = new ArrayList<>();
        int steps = BATCH_STEPS;
        for (double[][] sequence : sequences) {
            if (steps >= BATCH_STEPS) {
                groups.add(new ArrayList<>());
                steps = 0;
            }
            groups.getLast().add(sequence);
            steps += sequence.length;
        }
        batches = Batches.of(groups);
    }

    Result runEm(Bds start, int maxIterations) {
        return runEm(start, maxIterations, Double.NEGATIVE_INFINITY, Progress.NONE);
    }

    /**
     * Runs EM, and stops early if its current gain per iteration cannot attain {@code targetLogLikelihood} within
     * {@code maxIterations}.
     */
    Result runEm(Bds start, int maxIterations, double targetLogLikelihood, Progress progress) {
        List<Double> logLikelihoods = new ArrayList<>();
        Bds updated = start;
        Bds next = start;
        double best = Double.NEGATIVE_INFINITY;
        double gainPerIteration = Double.POSITIVE_INFINITY;
        for (int momentumSteps = 0, remainingIterations = maxIterations;
                remainingIterations > 0
                        && gainPerIteration >= TOLERANCE_NATS_PER_STEP
                        && !(best + remainingIterations * gainPerIteration < targetLogLikelihood);
                remainingIterations--) {
            progress.update("Refining", maxIterations - remainingIterations, maxIterations);
            Trainer.Fit<Bds, BdsStatistics> fit = trainer.train(model, next, batches, Schedule.plain(1));
            double logLikelihood = fit.freeEnergies().get(0);
            if (logLikelihood < best && momentumSteps > 1) {
                next = updated;
                momentumSteps = 0;
                continue;
            }
            next = extrapolate(fit.parameters(), updated, momentumSteps / (momentumSteps + 3.0));
            updated = fit.parameters();
            momentumSteps++;
            best = logLikelihood;
            logLikelihoods.add(best);
            gainPerIteration = logLikelihoods.size() > GAIN_WINDOW_ITERATIONS
                    ? (best - logLikelihoods.get(logLikelihoods.size() - 1 - GAIN_WINDOW_ITERATIONS))
                            / GAIN_WINDOW_ITERATIONS
                    : gainPerIteration;
        }
        return new Result(updated, logLikelihoods, gainPerIteration < TOLERANCE_NATS_PER_STEP);
    }

    /** Extrapolates from {@code previous} beyond {@code current} by {@code fraction} of their difference. */
    private static Bds extrapolate(Bds current, Bds previous, double fraction) {
        double[] prior = new double[current.switches()];
        Arrays.setAll(
                prior,
                k -> Math.max(
                        current.prior()[k] / 2,
                        current.prior()[k] + fraction * (current.prior()[k] - previous.prior()[k])));
        double[][] transitions = new double[prior.length][];
        Arrays.setAll(transitions, k -> extrapolate(current.transitions()[k], previous.transitions()[k], fraction));
        return new Bds(
                SmallMatrixOps.multiplyScalar(prior, 1 / Arrays.stream(prior).sum()),
                transitions,
                extrapolateCovariance(
                        current.stateNoise(), previous.stateNoise(), fraction, current.getStateDimension()),
                extrapolate(current.observation(), previous.observation(), fraction),
                extrapolateCovariance(
                        current.observationNoise(),
                        previous.observationNoise(),
                        fraction,
                        current.getObservationDimension()),
                current.initial());
    }

    private static double[] extrapolate(double[] current, double[] previous, double fraction) {
        return SmallMatrixOps.sumScaled(current, fraction, SmallMatrixOps.sumScaled(current, -1, previous));
    }

    /** Extrapolates a covariance, unless that would halve it in some direction. */
    private static double[] extrapolateCovariance(double[] current, double[] previous, double fraction, int size) {
        return SmallMatrixOps.tryInvert(extrapolate(current, previous, 2 * fraction), size) == null
                ? current
                : extrapolate(current, previous, fraction);
    }
}
