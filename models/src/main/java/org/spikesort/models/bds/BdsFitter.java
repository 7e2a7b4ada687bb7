package org.spikesort.models.bds;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;

/**
 * Learns a {@link Bds} from observations alone. Random initialisations are trained on a sample of the data, and the
 * best third is kept after each round. The best one is then tested with each switch reassigned and reflected, and
 * finally refined on all the data.
 *
 * @param histories the state search of the last stage; the earlier stages use {@link Histories#MERGED}
 * @param starts the number of random initialisations
 * @param iterations the maximum number of iterations of the last stage
 */
public record BdsFitter(int states, int switches, Histories histories, int starts, int iterations, long seed) {
    /** The default number of random initialisations. */
    public static final int DEFAULT_STARTS = 16;
    /** The default maximum number of iterations of the last stage. */
    public static final int DEFAULT_ITERATIONS = 200;

    private static final int ROUND_ITERATIONS = 30;
    private static final int SEGMENT_STEPS = 200;

    /** The number of time steps in the sample, per state dimension and switch. */
    private static final int SAMPLE_STEPS = 250;

    /**
     * A learned system.
     *
     * @param logLikelihoods the mean log likelihood per time step, for each iteration on the same data
     * @param converged whether the gain of the last iterations was below the tolerance
     */
    public record Result(Bds system, List<Double> logLikelihoods, boolean converged) {
        /** Returns the log likelihood of the last iteration. */
        public double getFinalLogLikelihood() {
            return logLikelihoods.getLast();
        }
    }

    /** Creates a fitter with the default settings. */
    public static BdsFitter of(int states, int switches, long seed) {
        return new BdsFitter(states, switches, Histories.DEFAULT, DEFAULT_STARTS, DEFAULT_ITERATIONS, seed);
    }

    /**
     * Fits {@code sequences}, each with one row per time step.
     *
     * @throws ArithmeticException with a message for the user, if the filter diverges
     */
    public Result fit(List<double[][]> sequences, Runner runner, Progress progress) {
        Random random = new Random(seed);
        List<double[][]> sample = sampleSegments(sequences, random);
        AcceleratedEm sampleEm = new AcceleratedEm(Histories.MERGED, sample, runner);
        Result best = selectBestStart(BdsInitialiser.fitLinearSystems(sample, states), sampleEm, random, progress);
        for (int k = 0; k < switches; k++) {
            progress.update("Trying other switches", k, switches);
            if (switches > 1) {
                int halved = (k + 1 + random.nextInt(switches - 1)) % switches;
                best = tryAlternative(best, BdsInitialiser.splitSwitch(best.system(), k, halved, random), sampleEm);
            }
            best = tryAlternative(best, BdsInitialiser.reflectSwitch(best.system(), k, true, false), sampleEm);
            best = tryAlternative(best, BdsInitialiser.reflectSwitch(best.system(), k, false, true), sampleEm);
            best = tryAlternative(best, BdsInitialiser.reflectSwitch(best.system(), k, true, true), sampleEm);
        }
        Result refined = new AcceleratedEm(histories, sequences, runner)
                .runEm(best.system(), iterations, Double.NEGATIVE_INFINITY, progress);
        return new Result(BdsInitialiser.sortSwitches(refined.system()), refined.logLikelihoods(), refined.converged());
    }

    private Result selectBestStart(List<Bds> linear, AcceleratedEm em, Random random, Progress progress) {
        List<Result> candidates = new ArrayList<>();
        for (int start = 0; start < starts; start++) {
            progress.update("Trying starts", start, starts);
            candidates.add(em.runEm(
                    BdsInitialiser.perturbTransitions(linear.get(start % linear.size()), switches, random),
                    ROUND_ITERATIONS / 2));
        }
        while (candidates.size() > 1) {
            progress.update("Following the best starts", starts - candidates.size(), starts);
            candidates = candidates.stream()
                    .sorted(Comparator.comparingDouble(candidate -> -candidate.getFinalLogLikelihood()))
                    .limit((candidates.size() + 2) / 3)
                    .map(candidate -> em.runEm(candidate.system(), ROUND_ITERATIONS))
                    .toList();
        }
        return candidates.get(0);
    }

    private static Result tryAlternative(Result best, Bds start, AcceleratedEm em) {
        Result other = em.runEm(start, ROUND_ITERATIONS, best.getFinalLogLikelihood(), Progress.NONE);
        return other.getFinalLogLikelihood() > best.getFinalLogLikelihood() ? other : best;
    }

    /** Draws random segments of the sequences, each of at least two time steps. */
    private List<double[][]> sampleSegments(List<double[][]> sequences, Random random) {
        List<double[][]> segments = new ArrayList<>();
        for (double[][] sequence : sequences) {
            for (int from = 0; from + 1 < sequence.length; from += SEGMENT_STEPS) {
                segments.add(Arrays.copyOfRange(sequence, from, Math.min(sequence.length, from + SEGMENT_STEPS)));
            }
        }
        Collections.shuffle(segments, random);
        int count = 0;
        for (int steps = 0; count < segments.size() && steps < SAMPLE_STEPS * Math.max(8, states * switches); count++) {
            steps += segments.get(count).length;
        }
        return segments.subList(0, count);
    }
}
