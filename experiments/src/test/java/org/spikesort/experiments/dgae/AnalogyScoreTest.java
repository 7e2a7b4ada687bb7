package org.spikesort.experiments.dgae;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.files.FileNames;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageFiles;
import org.spikesort.media.image.TransformedPairs;
import org.spikesort.models.dgae.Dgae;
import org.spikesort.models.dgae.DgaeTrainer;
import org.spikesort.models.dgae.GatedAutoencoder;

class AnalogyScoreTest {
    private static final Runner RUNNER = Runner.threads(2);

    @Test
    void analogiesGeneraliseToHeldOutPhotographs() {
        Path directory = Path.of(System.getProperty("spikesort.data"), "models", "natural");
        assumeTrue(Files.isDirectory(directory));
        List<Image> images =
                FileNames.listEntries(directory).stream().map(ImageFiles::read).toList();
        var transformations = TransformedPairs.Movement.listMovements(List.of(1.0), List.of(20.0));
        TransformedPairs trainingPairs =
                TransformedPairs.samplePairs(images.subList(0, 10), 12, transformations, 20_000, new Random(1));
        TransformedPairs testPairs =
                TransformedPairs.samplePairs(images.subList(10, 13), 12, transformations, 1000, new Random(2));
        Dgae model = DgaeTrainer.defaults(GatedAutoencoder.Form.FACTORED, 0)
                .withSteps(1200)
                .train(trainingPairs.first(), trainingPairs.second(), RUNNER, Progress.NONE)
                .model();
        AnalogyScore score = AnalogyScore.evaluateModel(model, trainingPairs, testPairs, Integer::toString, RUNNER);
        assertTrue(score.errorRatio() <= 0.25, "error ratio " + score.errorRatio());
        assertTrue(score.accuracy() >= 0.9, "accuracy " + score.accuracy());
    }
}
