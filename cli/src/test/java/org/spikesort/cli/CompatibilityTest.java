package org.spikesort.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.io.array.NpyArray;
import org.spikesort.io.text.Json;
import org.spikesort.media.audio.AudioIo;

/** Runs the commands on files that commit 0c48c78 wrote. The README in {@code FIXTURES} lists how. */
class CompatibilityTest {
    private static final Path FIXTURES = Path.of("src/test/resources/compatibility-0c48c78");

    /** Allows for the rounding differences between the SIMD widths of machines. */
    private static final float TOLERANCE = 1e-3f;

    @TempDir
    static Path directory;

    private static Shell shell;

    @BeforeAll
    static void copyFixtures() throws IOException {
        shell = new Shell(directory);
        PathUtils.copyDirectory(FIXTURES, directory);
        for (String name : List.of("run.json", "segments.csv", "phy/params.py", "phy/spikesort.json")) {
            Path file = directory.resolve("result").resolve(name);
            String path = directory.toString().replace('\\', '/');
            Files.writeString(file, Files.readString(file).replace("@DIRECTORY@", path));
        }
    }

    @Test
    void sorterModelWithMotionFindsItsUnitsWithoutRelearning() throws IOException {
        shell.run("simulate @probe.dat --channels 12 --cells 5 --seconds 20 --rate 20000 --with drift");
        shell.run("apply @motion.model @probe.dat --format csv --out @applied");

        double accuracy = computeAccuracy("@applied", "@probe.truth.csv");
        assertTrue(accuracy > 0.9, "accuracy " + accuracy);
        assertTrue(Files.exists(directory.resolve("applied/motion.csv")));
        for (Json note :
                Json.read(directory.resolve("applied/run.json")).get("notes").asList()) {
            assertFalse(note.asText().contains("learn"), note.asText());
        }
        // The units keep the numbers that they had when the model was saved.
        int[] expectedSpikeCounts = {151, 68, 168, 130, 66};
        int[] spikeCounts = new int[expectedSpikeCounts.length];
        for (float[] spike : MatrixReader.readWithMissingValues(directory.resolve("applied/spikes.csv"))) {
            if (spike[0] < spikeCounts.length) {
                spikeCounts[(int) spike[0]]++;
            }
        }
        for (int unit = 0; unit < spikeCounts.length; unit++) {
            assertEquals(expectedSpikeCounts[unit], spikeCounts[unit], 0.1 * expectedSpikeCounts[unit], "unit " + unit);
        }
    }

    @Test
    void exportOfResultDirectoryGivesStoredSpikesAndUnits() throws IOException {
        shell.run("simulate @tetrode.dat --cells 2 --seconds 6");
        shell.run("export @result --out @exported");

        assertMatrixEquals("result/spikes.csv", "exported/spikes.csv");
        for (String column : List.of("unit", "label", "group", "peak_channel", "spikes", "snr")) {
            assertEquals(readColumn("result/units.csv", column), readColumn("exported/units.csv", column), column);
        }
    }

    @Test
    void validateReadsStoredSpikesFromResultAndPhyDirectories() throws IOException {
        assertEquals(1, computeAccuracy("@result", "@result/spikes.csv"));
        assertEquals(1, computeAccuracy("@result/phy", "@result/spikes.csv"));
    }

    @Test
    void sparseModelInfersExpectedValues() {
        shell.run("model infer @sparse @inputs/points.csv --out @actual-sparse");
        for (String name : List.of("probabilities.npy", "values.npy", "reconstruction.npy")) {
            assertMatrixEquals("expected/sparse/" + name, "actual-sparse/" + name);
        }
        NpyArray expected = new NpyArray(directory.resolve("expected/sparse/log_likelihood.npy"), 1);
        NpyArray actual = new NpyArray(directory.resolve("actual-sparse/log_likelihood.npy"), 1);
        assertEquals(expected.getSize(0), actual.getSize(0));
        for (int point = 0; point < expected.getSize(0); point++) {
            assertEquals(expected.get(point), actual.get(point), TOLERANCE);
        }
    }

    @Test
    void audioModelEncodesExpectedValues() {
        shell.run("audio encode @audio @inputs/tones.wav --out @actual-audio");
        assertMatrixEquals("expected/audio/code.csv", "actual-audio/code.csv");
        assertArrayEquals(
                AudioIo.read(directory.resolve("expected/audio/rebuilt.wav")).channels()[0],
                AudioIo.read(directory.resolve("actual-audio/rebuilt.wav")).channels()[0],
                TOLERANCE);
    }

    @Test
    void dgaeModelEncodesExpectedValues() {
        shell.run("dgae encode @dgae @inputs/x.csv @inputs/y.csv --out @actual-dgae.npy");
        assertMatrixEquals("expected/dgae.npy", "actual-dgae.npy");
    }

    @Test
    void bdsModelInfersExpectedValues() {
        shell.run("bds infer @bds @inputs/rotation.csv --out @actual-bds");
        assertMatrixEquals("expected/bds/switches.npy", "actual-bds/switches.npy");
        for (String name : List.of("states.npy", "probabilities.npy")) {
            NpyArray expected = new NpyArray(directory.resolve("expected/bds/" + name), 3);
            NpyArray actual = new NpyArray(directory.resolve("actual-bds/" + name), 3);
            for (int axis = 0; axis < 3; axis++) {
                assertEquals(expected.getSize(axis), actual.getSize(axis), name);
            }
            for (int t = 0; t < expected.getSize(1); t++) {
                for (int i = 0; i < expected.getSize(2); i++) {
                    assertEquals(expected.get(0, t, i), actual.get(0, t, i), TOLERANCE, name + ", step " + t);
                }
            }
        }
    }

    private static double computeAccuracy(String sorting, String truth) throws IOException {
        String score = shell.run("validate " + sorting + " --truth " + truth + " --json");
        return Json.read(Files.writeString(directory.resolve("score.json"), score))
                .get("mean_accuracy")
                .asNumber();
    }

    private static List<String> readColumn(String file, String column) throws IOException {
        List<String> lines = Files.readAllLines(directory.resolve(file));
        int index = List.of(lines.getFirst().split(",", -1)).indexOf(column);
        return lines.stream().skip(1).map(line -> line.split(",", -1)[index]).toList();
    }

    private static void assertMatrixEquals(String expectedFile, String actualFile) {
        float[][] expected = MatrixReader.read(directory.resolve(expectedFile));
        float[][] actual = MatrixReader.read(directory.resolve(actualFile));
        assertEquals(expected.length, actual.length, actualFile);
        for (int row = 0; row < expected.length; row++) {
            assertArrayEquals(expected[row], actual[row], TOLERANCE, actualFile + ", row " + row);
        }
    }
}
