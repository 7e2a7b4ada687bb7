package org.spikesort.models.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.LikelihoodTrimming;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.Trainer;
import org.spikesort.models.em.Truncation;

/** Learns a model of any {@link Family} from points. */
public record Fitter(Truncation states, long seed, Runner runner, Progress progress) {
    /** The default number of iterations of {@link #fit}. */
    public static final int DEFAULT_ITERATIONS = 60;
    /** The default maximum number of restarts of {@link #fit}. */
    public static final int DEFAULT_ROUNDS = 8;

    private static final int BIRTH_ITERATIONS = 8;
    private static final int REFINEMENT_ITERATIONS = 6;
    private static final int MIN_EVALUATION_POINTS = 2000;
    private static final int EVALUATION_POINTS_PER_ELEMENT = 20;
    private static final int MAX_FAILURES = 3;

    /** The minimum gain in free energy, per dimension of a point, for a restart to be accepted. */
    private static final double MIN_GAIN_PER_DIMENSION = 4e-4;

    /** A stage of {@link #fit} ends when an iteration changes a point's free energy by less than this. */
    private static final double TOLERANCE = 5e-4;

    /**
     * A summary of the parameters after an iteration, with the free energy of its E-step.
     *
     * @param crowdedness the expected number of active elements in a point
     */
    public record Iteration(double freeEnergy, double sigma, double crowdedness) {}

    /** A model with its training history. */
    public record Result<P extends SparseModel>(P model, List<Iteration> history) {
        /** Wraps an initial model with an empty history. */
        public static <P extends SparseModel> Result<P> of(P model) {
            return new Result<>(model, List.of());
        }

        /** Returns the free energy of the last iteration, per untrimmed point. */
        public double freeEnergy() {
            return history.getLast().freeEnergy();
        }

        Result<P> withModel(P other) {
            return new Result<>(other, history);
        }

        boolean hasConverged() {
            return Math.abs(freeEnergy() - history.get(history.size() - 2).freeEnergy()) < TOLERANCE;
        }
    }

    /** Trains as the papers do: one {@code schedule} from the family's initial model. */
    public <P extends SparseModel> Result<P> follow(Family<P> family, Schedule schedule, float[][] points) {
        Result<P> start = Result.of(family.start(points, 0, seed));
        return train(
                family.steps(states, seed),
                start,
                createBatches(family, points),
                schedule,
                createTrainer("learning", 0));
    }

    /** Continues training from {@code earlier}, on the same or other points. */
    public <P extends SparseModel> Result<P> resume(
            Family<P> family, Result<P> earlier, Schedule schedule, float[][] points) {
        return train(
                family.steps(states, seed),
                earlier,
                createBatches(family, points),
                schedule,
                createTrainer("refining", 0));
    }

    /**
     * Trains in stages that avoid local optima. Two thirds of the {@code iterations} follow the family's opening
     * schedule with surplus elements, so that every cause gets an element. The least useful elements are pruned, and
     * plain EM follows. Then come up to {@code rounds} restarts and, unless {@code rounds} is 0, the family's closing
     * steps; each is accepted only if it raises the free energy. A stage that converges ends early.
     */
    public <P extends SparseModel> Result<P> fit(Family<P> family, float[][] points, int iterations, int rounds) {
        int refinementIterations = Math.max(1, iterations / 3);
        int surplus = Math.min(family.room(), Math.min(family.elements() / 2 + 1, 6 + family.elements() / 16));
        Batches<float[][]> batches = createBatches(family, points);
        Result<P> overcomplete = train(
                family.openingSteps(states, seed),
                Result.of(family.start(points, surplus, seed)),
                batches,
                family.opening(Math.max(1, iterations - refinementIterations)),
                createTrainer("learning", TOLERANCE));
        P pruned = new Pruning<>(family, overcomplete.model(), states, selectEvaluationPoints(family, points)).prune();
        Result<P> best = trainPlainEm(family, overcomplete.withModel(pruned), points, refinementIterations, "refining");
        for (int round = 0, failures = 0; round < rounds && failures < MAX_FAILURES; round++) {
            Optional<Result<P>> trial = attemptRestart(family, best, points, failures, "restart " + (round + 1));
            if (trial.isPresent()
                    && computeGain(best.model(), trial.get().model(), batches)
                            > MIN_GAIN_PER_DIMENSION * points[0].length) {
                best = trial.get();
                failures = 0;
            } else {
                failures++;
            }
        }
        return rounds > 0 ? applyClosingSteps(family, best, batches) : best;
    }

    /** Applies the family's closing steps, if it has any and they raise the free energy. */
    private <P extends SparseModel> Result<P> applyClosingSteps(
            Family<P> family, Result<P> previous, Batches<float[][]> batches) {
        return family.closingSteps(previous.model(), states)
                .map(steps -> train(
                        steps,
                        previous,
                        batches,
                        Schedule.plain(REFINEMENT_ITERATIONS),
                        createTrainer("closing", TOLERANCE)))
                .filter(closed -> computeGain(previous.model(), closed.model(), batches) > 0)
                .orElse(previous);
    }

    /**
     * Repairs the model, adds elements, trains, and prunes back to H. The result is empty if that reproduces the
     * previous, converged optimum.
     */
    private <P extends SparseModel> Optional<Result<P>> attemptRestart(
            Family<P> family, Result<P> previous, float[][] points, int failures, String stage) {
        P repaired = failures == 0 ? family.repair(previous.model(), states, points, runner) : previous.model();
        float[][] evaluationPoints = selectEvaluationPoints(family, points);
        Random random =
                IterationSettings.PLAIN.createRandom(seed + previous.history().size() + failures);
        List<float[]> patterns = new ElementProposer(repaired, states, evaluationPoints, random)
                .proposePatterns(3 + family.elements() / 16, failures);
        P enlarged = repaired;
        for (float[] pattern : patterns.subList(0, Math.min(family.room(), patterns.size()))) {
            enlarged = family.with(enlarged, pattern);
        }
        Result<P> overcomplete = trainPlainEm(family, previous.withModel(enlarged), points, BIRTH_ITERATIONS, stage);
        Pruning<P> pruning = new Pruning<>(family, overcomplete.model(), states, evaluationPoints);
        Result<P> pruned = overcomplete.withModel(pruning.prune());
        return !pruning.hasKeptSurplus() && repaired.equals(previous.model()) && previous.hasConverged()
                ? Optional.empty()
                : Optional.of(trainPlainEm(family, pruned, points, REFINEMENT_ITERATIONS, stage + ", settling"));
    }

    private static Batches<float[][]> createBatches(Family<?> family, float[][] points) {
        return DataMatrices.splitIntoBatches(points, family.atoms());
    }

    private Trainer createTrainer(String stage, double tolerance) {
        return new Trainer(runner, progress, stage, tolerance);
    }

    private static float[][] selectEvaluationPoints(Family<?> family, float[][] points) {
        return DataMatrices.subsampleEvenly(
                points, Math.max(MIN_EVALUATION_POINTS, EVALUATION_POINTS_PER_ELEMENT * family.elements()));
    }

    private <P extends SparseModel> Result<P> trainPlainEm(
            Family<P> family, Result<P> start, float[][] points, int iterations, String stage) {
        Schedule schedule = Schedule.plain(iterations).withCut(Ramp.constant(1));
        return train(
                family.steps(states, seed),
                start,
                createBatches(family, points),
                schedule,
                createTrainer(stage, TOLERANCE));
    }

    /**
     * Returns the gain in free energy per point of {@code trial}, with the same number of points trimmed for both
     * models.
     */
    private double computeGain(SparseModel previous, SparseModel trial, Batches<float[][]> batches) {
        double[] before = computeSortedLogLikelihoods(previous, batches);
        double[] after = computeSortedLogLikelihoods(trial, batches);
        double activity = Math.max(previous.crowdedness(), trial.crowdedness()) / previous.size();
        int dropped = new LikelihoodTrimming(previous.size(), states.maxActive())
                .countDropped(before.length, activity, new IterationSettings(0, 1, 0, 0, 1));
        return IntStream.range(dropped, before.length)
                .mapToDouble(n -> after[n] - before[n])
                .average()
                .orElse(0);
    }

    private double[] computeSortedLogLikelihoods(SparseModel model, Batches<float[][]> batches) {
        Truncation search = states;
        List<double[]> parts = runner.map(batches.getBatchCount(IterationSettings.PLAIN), index -> {
            SparseEncoder encoder = model.coder(search);
            return Arrays.stream(batches.getBatch(IterationSettings.PLAIN, index))
                    .mapToDouble(point -> encoder.encode(point).logLikelihood())
                    .toArray();
        });
        return parts.stream().flatMapToDouble(Arrays::stream).sorted().toArray();
    }

    private static <P extends SparseModel> Result<P> train(
            Model<P, float[][], ?> steps,
            Result<P> start,
            Batches<float[][]> batches,
            Schedule schedule,
            Trainer trainer) {
        List<Iteration> history = new ArrayList<>(start.history());
        P learned = trainer.train(
                        steps,
                        start.model(),
                        batches,
                        schedule,
                        (model, freeEnergy) ->
                                history.add(new Iteration(freeEnergy, model.sigma(), model.crowdedness())))
                .parameters();
        return new Result<>(learned, List.copyOf(history));
    }
}
