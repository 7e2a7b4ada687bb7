package org.spikesort.experiments.dgae;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageFiles;
import org.spikesort.media.image.TransformedPairs;
import org.spikesort.media.image.TransformedPairs.Movement;
import org.spikesort.models.dgae.DgaeTrainer;
import org.spikesort.models.dgae.GatedAutoencoder;

/** Measures the analogies of the thesis's section 4.4.1: both forms of DGAE on transformed patches of photographs. */
final class DgaeAnalogies implements Experiment.Method {
    private static final int PAIRS = 100_000;

    /** Without {@code --full}, each form's default number of steps is divided by this. */
    private static final int QUICK_STEP_DIVISOR = 3;

    @Override
    public Outcome run(Request request) {
        List<Image> images = ImageFiles.listFiles(request.inputs()).stream()
                .map(ImageFiles::read)
                .toList();
        Preconditions.require(
                images.size() >= 2,
                "This experiment needs at least two photographs, or a directory of them. Any will do.");
        int trainingImageCount = images.size() - Math.max(1, images.size() / 4);
        List<Movement> transformations =
                Movement.listMovements(TransformedPairs.DEFAULT_SHIFTS, TransformedPairs.DEFAULT_ANGLES);
        Random random = new Random(request.seed());
        TransformedPairs trainingPairs = TransformedPairs.samplePairs(
                images.subList(0, trainingImageCount), TransformedPairs.DEFAULT_SIDE, transformations, PAIRS, random);
        TransformedPairs testPairs = TransformedPairs.samplePairs(
                images.subList(trainingImageCount, images.size()),
                TransformedPairs.DEFAULT_SIDE,
                transformations,
                PAIRS / 20,
                random);
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put(
                "data",
                PAIRS + " pairs from " + trainingImageCount + " photographs; tested on "
                        + (images.size() - trainingImageCount) + " others");
        metrics.put("movements", transformations.size());
        Map<String, AtomicOutput.ContentWriter> files = new HashMap<>();
        for (GatedAutoencoder.Form form : GatedAutoencoder.Form.values()) {
            DgaeTrainer defaults = DgaeTrainer.defaults(form, request.seed());
            DgaeTrainer trainer = request.full() ? defaults : defaults.withSteps(defaults.steps() / QUICK_STEP_DIVISOR);
            DgaeTrainer.Result result = Preconditions.requireConvergence(() ->
                    trainer.train(trainingPairs.first(), trainingPairs.second(), request.runner(), request.progress()));
            AnalogyScore score = AnalogyScore.evaluateModel(
                    result.model(),
                    trainingPairs,
                    testPairs,
                    label -> transformations.get(label).getName(),
                    request.runner());
            String name = form.name().toLowerCase(Locale.ROOT);
            metrics.put(name, score.toMetrics(result));
            files.put(name + "-analogies.png", score.figure()::writePng);
            files.put(name + "-model.png", DgaePlots.plotModel(result)::writePng);
        }
        return new Outcome(metrics, files);
    }
}
