package org.spikesort.experiments.sparse;

import static org.spikesort.experiments.Preconditions.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.array.Npy;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.sparse.PosteriorSummary;
import org.spikesort.models.sparse.SparseModel;
import org.spikesort.report.plot.Figure;

/** Inference and sampling with a saved sparse model. */
public final class ModelUse {
    private static final int POINTS_PER_TASK = 1000;
    private static final int PLOTTED_POINTS = 20;
    private static final double MAX_VALUES = 2.5e8;

    private ModelUse() {}

    /** Validates {@code points}, in which NaN is a missing value, and returns the posterior summary of each. */
    public static List<PosteriorSummary> encode(SavedModel saved, float[][] points, Runner runner, Progress progress) {
        SparseModel model = saved.model();
        require(
                points[0].length == model.pointLength(),
                "The data has " + points.length + " rows of " + points[0].length
                        + " values, but the model's points have "
                        + model.pointLength() + ". " + (points.length == model.pointLength() ? "Transpose it: a" : "A")
                        + " row must be one data point.");
        requireWithinValueLimit(points.length, 3 * model.size() + model.pointLength(), "Give fewer rows at a time.");
        DataValidator.requireValidValues(saved.type(), points);
        List<PosteriorSummary> codes = new ArrayList<>();
        runner.run(
                Math.ceilDiv(points.length, POINTS_PER_TASK),
                task -> Arrays.stream(
                                points, task * POINTS_PER_TASK, Math.min(points.length, (task + 1) * POINTS_PER_TASK))
                        .map(model.coder(saved.states())::encode)
                        .toList(),
                part -> {
                    codes.addAll(part);
                    progress.update("inferring", codes.size(), points.length);
                });
        return codes;
    }

    /** Returns the posterior summaries of {@code points} as array files with a row for each point. */
    public static Outcome infer(SavedModel saved, float[][] points, Runner runner, Progress progress) {
        List<PosteriorSummary> codes = encode(saved, points, runner, progress);
        float[][] reconstruction = rows(codes, PosteriorSummary::reconstruction);
        Map<String, AtomicOutput.ContentWriter> files = new HashMap<>();
        files.put("probabilities.npy", toNpyContent(rows(codes, PosteriorSummary::probabilities)));
        files.put("values.npy", toNpyContent(rows(codes, PosteriorSummary::values)));
        files.put("reconstruction.npy", toNpyContent(reconstruction));
        files.put("log_likelihood.npy", toNpyContent(rows(codes, code -> new float[] {(float) code.logLikelihood()})));
        if (saved.type() == ModelType.IDSC) {
            files.put("shifts.npy", toNpyContent(rows(codes, ModelUse::getShiftsAsFloats)));
        }
        Figure figure =
                addPoints(new Figure().addCaption("The first points, with missing values as zero"), points, saved);
        files.put(
                "inference.png",
                addPoints(figure.addCaption("Their reconstructions"), reconstruction, saved)::writePng);
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("type", saved.type().label());
        metrics.put("points", points.length);
        metrics.put("missing_values", DataValidator.countMissing(points));
        metrics.put(
                "free_energy",
                codes.stream()
                        .mapToDouble(PosteriorSummary::logLikelihood)
                        .average()
                        .orElseThrow());
        metrics.put("crowdedness", Outcome.rounded(computeMeanActiveCount(codes)));
        return new Outcome(metrics, files);
    }

    /** Samples {@code count} data points from the model, with the latent values that generated them. */
    public static Outcome sample(SavedModel saved, int count, long seed) {
        SparseModel model = saved.model();
        require(count >= 1, "--count is " + count + ", but must be at least 1.");
        requireWithinValueLimit(count, model.size() + model.pointLength(), "Lower --count.");
        Random random = IterationSettings.PLAIN.createRandom(seed);
        float[][] values = new float[count][model.size()];
        float[][] points =
                Arrays.stream(values).map(row -> model.sample(random, row)).toArray(float[][]::new);
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("type", saved.type().label());
        metrics.put("points", count);
        metrics.put("seed", seed);
        return new Outcome(
                metrics,
                Map.of(
                        "points.npy", toNpyContent(points),
                        "values.npy", toNpyContent(values),
                        "points.png", addPoints(new Figure().addCaption("The first points"), points, saved)::writePng));
    }

    /** Returns the posterior mean number of active elements per data point. */
    static double computeMeanActiveCount(List<PosteriorSummary> codes) {
        return codes.stream()
                        .flatMapToDouble(code -> IntStream.range(0, code.probabilities().length)
                                .mapToDouble(h -> code.probabilities()[h]))
                        .sum()
                / codes.size();
    }

    /** Returns a matrix of {@code row} applied to each of {@code codes}. */
    public static float[][] rows(List<PosteriorSummary> codes, Function<PosteriorSummary, float[]> row) {
        return codes.stream().map(row).toArray(float[][]::new);
    }

    private static float[] getShiftsAsFloats(PosteriorSummary code) {
        float[] shifts = new float[code.shifts().length];
        IntStream.range(0, shifts.length).forEach(h -> shifts[h] = code.shifts()[h]);
        return shifts;
    }

    private static Figure addPoints(Figure figure, float[][] points, SavedModel saved) {
        return DictionaryPlots.addRows(
                figure, Arrays.copyOf(points, Math.min(PLOTTED_POINTS, points.length)), saved.type() != ModelType.IDSC);
    }

    private static AtomicOutput.ContentWriter toNpyContent(float[][] rows) {
        return path -> Npy.write(rows, path);
    }

    private static void requireWithinValueLimit(int points, int valuesPerPoint, String remedy) {
        require(
                (double) points * valuesPerPoint <= MAX_VALUES,
                "The result would hold " + (long) points * valuesPerPoint + " values, but the limit is "
                        + (long) MAX_VALUES + ". " + remedy);
    }
}
