package org.spikesort.experiments.sparse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.BadInputException;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.io.text.Json;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.linear.DictionaryShape;

class ModelFitTest {
    private static final float[][] CAUSES = {{5, 5, 0, 0, 0}, {0, 0, 0, -4, 4}};
    private static final float[][] POINTS = DscParameters.withSharedPrior(
                    DictionaryShape.dsc(2, 5),
                    new float[] {1},
                    new float[] {5, 5, 0, 0, 0, 0, 0, 0, -4, 4},
                    new double[] {0.3},
                    0.5)
            .sample(600, new Random(1));

    @TempDir
    Path directory;

    private static Outcome fitModel(
            ModelType type, int elements, List<Float> values, Integer maxActive, float[][] points) {
        return new ModelFit(type, elements, values, null, null, maxActive, null, 20, 2, 0)
                .run(points, Runner.threads(2), Progress.NONE);
    }

    @Test
    void writesElementsPriorAndFigure() throws IOException {
        fitModel(ModelType.DSC, 2, List.of(0f, 1f), null, POINTS).write(directory, false);
        float[][] weights = MatrixReader.read(directory.resolve("W.npy"));
        Arrays.sort(weights, (a, b) -> Float.compare(b[0], a[0]));
        for (int i = 0; i < 10; i++) {
            assertEquals(CAUSES[i / 5][i % 5], weights[i / 5][i % 5], 0.2);
        }
        Json result = Json.read(directory.resolve("result.json"));
        assertEquals(0.5, result.get("sigma").asNumber(), 0.03);
        assertEquals(0.3, result.get("pi").asList().get(0).asNumber(), 0.04);
        assertTrue(ImageIO.read(directory.resolve("model.png").toFile()).getHeight() > 300);
    }

    @Test
    void requiresOverwriteAndKeepsOtherFiles() throws IOException {
        Path notes = Files.writeString(directory.resolve("notes.txt"), "mine");
        Outcome outcome = fitModel(ModelType.IDSC, 2, List.of(1f), null, POINTS);
        assertRejected("--overwrite", () -> outcome.write(directory, false));
        outcome.write(directory, true);
        assertEquals("mine", Files.readString(notes));
        assertEquals(10, MatrixReader.read(directory.resolve("W.npy"))[0].length);
    }

    @ParameterizedTest
    @EnumSource(ModelType.class)
    void fitsMinimalAndNoiselessArrays(ModelType type) {
        float[][][] arrays = {{{0}, {1}}, {{1, 0, Float.NaN}, {0, 1, 1}, {0, 0, 0}, {Float.NaN, Float.NaN, Float.NaN}}};
        for (float[][] points : arrays) {
            for (int elements : new int[] {1, 7}) {
                ModelFit.Fitted fitted =
                        ModelFit.of(type, elements, List.of(), 0).fit(points, Runner.threads(1), Progress.NONE);
                assertEquals(elements, fitted.saved().model().size());
                assertTrue(Double.isFinite(fitted.result().freeEnergy()));
                assertTrue(Arrays.stream(fitted.saved().model().elements())
                        .allMatch(element -> Float.isFinite(element[0])));
            }
        }
    }

    @Test
    void rejectsInvalidSettingsAndData() {
        assertRejected("--values", () -> fitModel(ModelType.DSC, 2, List.of(0f), null, POINTS));
        assertRejected("--values", () -> fitModel(ModelType.DSC, 2, List.of(Float.NaN), null, POINTS));
        assertRejected("--elements", () -> fitModel(ModelType.DSC, 0, List.of(1f), null, POINTS));
        assertRejected("atoms", () -> fitModel(ModelType.IDSC, 1000, List.of(1f), null, POINTS));
        assertRejected("states", () -> fitModel(ModelType.DSC, 40, List.of(1f), 30, POINTS));
        assertRejected("differ", () -> fitModel(ModelType.DSC, 2, List.of(1f), null, new float[9][3]));
        assertRejected("negative", () -> fitModel(ModelType.NMF, 2, List.of(), null, POINTS));
        assertRejected("0 and 1", () -> fitModel(ModelType.NOISY_OR, 2, List.of(), null, POINTS));
        assertRejected("--values", () -> fitModel(ModelType.MCA, 2, List.of(1f, 2f), null, POINTS));
        assertRejected("--max-active", () -> fitModel(ModelType.GSC, 100, List.of(), 65, POINTS));
        assertRejected(
                "Column 1",
                () -> fitModel(ModelType.GSC, 2, List.of(), null, new float[][] {{1, Float.NaN}, {2, Float.NaN}}));
    }

    static void assertRejected(String cause, Executable action) {
        String message = assertThrows(BadInputException.class, action).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
