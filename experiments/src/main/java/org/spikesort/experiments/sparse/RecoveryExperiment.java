package org.spikesort.experiments.sparse;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.models.sparse.SparseModel;

/**
 * Measures how often each model recovers the causes and priors of its own samples, with the defaults of {@code model
 * fit}.
 */
final class RecoveryExperiment implements Experiment.Method {
    private static final int RUNS = 4;
    private static final int FULL_RUNS = 100;
    private static final int POINTS = 1000;

    /** The kinds of ground-truth causes. */
    enum Kind {
        BARS,
        RANDOM,
        SIGNED
    }

    @Override
    public Outcome run(Request request) {
        request.requireMaxInputs(0);
        int runs = request.full() ? FULL_RUNS : RUNS;
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("runs", runs);
        for (ModelType type : ModelType.values()) {
            Map<String, Object> counts = new LinkedHashMap<>();
            counts.put("bars", countRecoveries(type, Kind.BARS, runs, request));
            counts.put("random", countRecoveries(type, Kind.RANDOM, runs, request));
            if (type == ModelType.MCA || type == ModelType.GSC_MAX) {
                counts.put("signed", countRecoveries(type, Kind.SIGNED, runs, request));
            }
            metrics.put(type.label(), counts);
        }
        return new Outcome(metrics, Map.of());
    }

    private static int countRecoveries(ModelType type, Kind kind, int runs, Request request) {
        String stage = type.label() + ", " + kind.name().toLowerCase(Locale.ROOT);
        long firstSeed = request.seed() * FULL_RUNS;
        int[] recoveredCount = {0};
        int[] finishedCount = {0};
        request.progress().update(stage, 0, runs);
        request.runner().run(runs, run -> recoversModel(type, kind, firstSeed + run, 0), recovered -> {
            recoveredCount[0] += recovered ? 1 : 0;
            request.progress().update(stage, ++finishedCount[0], runs);
        });
        return recoveredCount[0];
    }

    /**
     * Returns whether one fit recovers the model. {@code seed} determines the causes, the data and the initialisation.
     */
    static boolean recoversModel(ModelType type, Kind kind, long seed, double missingFraction) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        GroundTruthModel groundTruth = switch (kind) {
            case BARS -> GroundTruthModel.createBars(type);
            case RANDOM -> GroundTruthModel.createRandom(type, random);
            case SIGNED -> GroundTruthModel.createSigned(type, random);
        };
        // GSC needs twice the points to estimate the scale of a zero-mean slab within the tolerance.
        float[][] points = groundTruth.samplePoints(type == ModelType.GSC ? 2 * POINTS : POINTS, random);
        for (float[] point : points) {
            for (int d = 0; d < point.length; d++) {
                point[d] = random.nextDouble() < missingFraction ? Float.NaN : point[d];
            }
        }
        SparseModel learned = groundTruth
                .createDefaultFit(seed)
                .fit(points, Runner.threads(1), Progress.NONE)
                .saved()
                .model();
        return groundTruth.isRecoveredBy(learned);
    }
}
