package org.spikesort.experiments.sparse;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.DataMatrices;

class ModelUseTest {
    private static final Runner RUNNER = Runner.threads(2);

    @TempDir
    Path directory;

    private static SavedModel createSavedModel(ModelType type) {
        return new SavedModel(
                type,
                GroundTruthModel.createRandom(type, new Random(1)).truth(),
                new Truncation(10, 6, 3).preselectingInTurn());
    }

    @ParameterizedTest
    @EnumSource(ModelType.class)
    void savedModelInfersLatentValuesOfItsSamples(ModelType type) {
        SavedModel original = createSavedModel(type);
        original.toFile().write(directory.resolve(Outcome.MODEL));
        SavedModel restored = SavedModel.read(directory);
        assertEquals(original.states(), restored.states());
        ModelUse.sample(restored, 200, 3).write(directory.resolve("drawn"), false);
        float[][] points = MatrixReader.read(directory.resolve("drawn/points.npy"));
        assertArrayEquals(original.model().sample(200, IterationSettings.PLAIN.createRandom(3)), points);
        for (float[] point : points) {
            for (int d = 0; d < point.length; d++) {
                point[d] = d == 0 ? Float.NaN : type == ModelType.NMF ? Math.max(0, point[d]) : point[d];
            }
        }
        ModelUse.infer(restored, points, RUNNER, Progress.NONE).write(directory.resolve("found"), false);
        float[][] expected = MatrixReader.read(directory.resolve("drawn/values.npy"));
        float[][] inferred = MatrixReader.read(directory.resolve("found/values.npy"));
        double error = 0;
        for (int n = 0; n < expected.length; n++) {
            for (int h = 0; h < expected[n].length; h++) {
                error += Math.pow(expected[n][h] - inferred[n][h], 2);
            }
        }
        double relativeError = error
                / Arrays.stream(expected)
                        .mapToDouble(DataMatrices::computeEnergy)
                        .sum();
        assertTrue(relativeError < 0.15, "error " + relativeError);
        assertEquals(points[0].length, MatrixReader.read(directory.resolve("found/reconstruction.npy"))[0].length);
    }

    @Test
    void rejectsInvalidInputAndModelFile() {
        SavedModel model = createSavedModel(ModelType.NOISY_OR);
        ModelFitTest.assertRejected("Transpose", () -> ModelUse.encode(model, new float[25][4], RUNNER, Progress.NONE));
        float[][] grey = new float[1][25];
        grey[0][7] = 0.5f;
        ModelFitTest.assertRejected("column 7", () -> ModelUse.encode(model, grey, RUNNER, Progress.NONE));
        ModelFitTest.assertRejected("--count", () -> ModelUse.sample(model, Integer.MAX_VALUE, 0));
        ModelFitTest.assertRejected("--count", () -> ModelUse.sample(model, 0, 0));
        ModelFitTest.assertRejected(
                "do not fit", () -> SavedModel.of(model.toFile().put("pi", new double[3])));
    }
}
