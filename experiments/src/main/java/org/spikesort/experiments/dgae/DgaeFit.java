package org.spikesort.experiments.dgae;

import static org.spikesort.experiments.Preconditions.require;
import static org.spikesort.experiments.Preconditions.requireRange;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.models.dgae.Dgae;
import org.spikesort.models.dgae.DgaeTrainer;
import org.spikesort.models.dgae.GatedAutoencoder;
import org.spikesort.models.sparse.DataMatrices;

/** Validates image pairs, trains a gated autoencoder on them and builds the output files. */
public final class DgaeFit {
    private static final int MIN_PAIRS = 20;
    private static final int MAX_HELD_OUT = 2000;
    static final int MAX_PIXELS = 65_536;

    /** The limit on the number of weights, and on the number of values of a batch in one layer. */
    static final double MAX_ARRAY_VALUES = 2.5e8;

    private DgaeFit() {}

    /**
     * Trains on the row pairs of {@code first} and {@code second}, holding out 5% (at most 2000) to measure the error.
     */
    public static Outcome train(
            DgaeTrainer trainer, float[][] first, float[][] second, Runner runner, Progress progress) {
        require(
                first.length == second.length && first.length >= MIN_PAIRS,
                "X has " + first.length + " rows and Y has " + second.length
                        + ". A row of each is one pair, so they need" + " the same number, at least " + MIN_PAIRS
                        + ".");
        validateSettings(trainer, Math.max(first[0].length, second[0].length));
        DgaeUse.requireMagnitude(first);
        DgaeUse.requireMagnitude(second);
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, first.length).boxed().toList());
        Collections.shuffle(order, new Random(trainer.seed()));
        List<Integer> heldOutIndices = order.subList(0, Math.min(MAX_HELD_OUT, first.length / MIN_PAIRS));
        List<Integer> trainingIndices = order.subList(heldOutIndices.size(), order.size());
        DgaeTrainer.Result result = Preconditions.requireConvergence(() -> trainer.train(
                selectRows(first, trainingIndices), selectRows(second, trainingIndices), runner, progress));
        Dgae model = result.model();
        float[][] x = selectRows(first, heldOutIndices);
        float[][] y = selectRows(second, heldOutIndices);
        float[][] reconstruction = DgaeUse.requireFinite(model.completeAnalogy(x, y, x, runner));
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("pairs", trainingIndices.size());
        metrics.put("held_out", heldOutIndices.size());
        metrics.putAll(describeModel(result));
        metrics.put("held_out_error", Outcome.rounded(DataMatrices.computeMeanSquaredError(reconstruction, y)));
        if (x[0].length == y[0].length) {
            metrics.put("unchanged_error", Outcome.rounded(DataMatrices.computeMeanSquaredError(x, y)));
        }
        metrics.put("seed", trainer.seed());
        return new Outcome(
                metrics,
                Map.of(
                        Outcome.MODEL,
                        SavedDgae.toFile(model)::writeInPlace,
                        "model.png",
                        DgaePlots.plotModel(result)::writePng));
    }

    static Map<String, Object> describeModel(DgaeTrainer.Result result) {
        GatedAutoencoder network = result.model().network();
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("form", network.form().name().toLowerCase(Locale.ROOT));
        metrics.put("components", result.model().x().getComponentCount());
        metrics.put("features", network.getFeatureCount());
        metrics.put("codes", network.getCodeLength());
        metrics.put("steps", result.costs().size());
        return metrics;
    }

    private static void validateSettings(DgaeTrainer trainer, int pixels) {
        requireRange("--features", trainer.features(), 0, 16_384);
        requireRange("--codes", trainer.codes(), 1, 4096);
        requireRange("--steps", trainer.steps(), 1, 10_000_000);
        requireRange("--batch", trainer.batch(), 1, 10_000);
        require(
                trainer.variance() > 0 && trainer.variance() <= 1,
                "--variance is " + trainer.variance() + ", but must be above 0 and at most 1.");
        require(
                trainer.rate() > 0 && Double.isFinite(trainer.rate()),
                "--rate is " + trainer.rate() + ", but must be a positive number.");
        require(
                trainer.momentum() >= 0 && trainer.momentum() < 1,
                "--momentum is " + trainer.momentum() + ", but must be from 0 to below 1.");
        require(
                trainer.dropout() >= 0 && trainer.dropout() < 1,
                "--dropout is " + trainer.dropout() + ", but must be from 0 to below 1.");
        require(
                pixels <= MAX_PIXELS,
                "A row has " + pixels + " values, but the limit is " + MAX_PIXELS + ". Use patches.");
        double features = trainer.features(Math.min(pixels, DgaeTrainer.MAX_COMPONENTS));
        require(
                trainer.form() == GatedAutoencoder.Form.FACTORED
                        || trainer.codes() * features * Math.max(features, trainer.batch()) <= MAX_ARRAY_VALUES,
                "The full tensor would exceed the limit of 250 million values. Lower --features, --codes or --batch, or use"
                        + " --form factored.");
    }

    static float[][] selectRows(float[][] rows, List<Integer> indices) {
        return indices.stream().map(row -> rows[row]).toArray(float[][]::new);
    }
}
