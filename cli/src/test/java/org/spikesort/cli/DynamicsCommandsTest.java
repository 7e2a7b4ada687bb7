package org.spikesort.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.io.array.Npy;
import org.spikesort.io.array.NpyArray;
import org.spikesort.io.array.NpyWriter;
import org.spikesort.io.text.Json;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageFiles;

/** Tests the {@code bds} and {@code dgae} commands. */
class DynamicsCommandsTest {
    private static final int SEQUENCES = 20;
    private static final int STEPS = 40;
    private static final int[][] SWITCHES = new int[SEQUENCES][STEPS];

    @TempDir
    static Path directory;

    private static Shell shell;

    /**
     * Fits both models. The BDS data is a noiseless point that rotates left or right; sequence n lacks its last n
     * steps.
     */
    @BeforeAll
    static void trainModels() throws IOException {
        shell = new Shell(directory);
        Random random = new Random(1);
        double[] observations = new double[SEQUENCES * STEPS * 2];
        Arrays.fill(observations, Double.NaN);
        for (int n = 0; n < SEQUENCES; n++) {
            double angle = n;
            for (int t = 0; t < STEPS - n; t++) {
                SWITCHES[n][t] = random.nextInt(4) / 3;
                angle += SWITCHES[n][t] == 0 ? 0.5 : -0.8;
                observations[2 * (n * STEPS + t)] = Math.cos(angle);
                observations[2 * (n * STEPS + t) + 1] = 1000 * Math.sin(angle);
            }
        }
        writeArray("turning.npy", i -> observations[i], SEQUENCES, STEPS, 2);
        Files.writeString(
                directory.resolve("first.csv"),
                IntStream.range(0, STEPS)
                        .mapToObj(t -> observations[2 * t] + ";" + observations[2 * t + 1])
                        .collect(Collectors.joining("\r\n", "x;y\r\n", "\r\n\r\n")));
        writeArray("hole.npy", i -> i == 85 ? Double.NaN : observations[i], SEQUENCES, STEPS, 2);
        writeArray("wide.npy", i -> random.nextGaussian(), 4, STEPS, 3);
        writeArray("flat.npy", i -> 1, 30, 36);
        writeArray("vector.npy", i -> i, 50);
        writeArray("runaway.npy", i -> Math.pow(1.5, i), 1, 200, 1);
        shell.run("bds fit @turning.npy --states 2 --switches 2 --starts 4 --out @bds");

        float[] noise = new float[128 * 128];
        IntStream.range(0, noise.length).forEach(i -> noise[i] = random.nextFloat());
        ImageFiles.write(Image.createGrey(128, 128, noise), directory.resolve("noise.png"));
        shell.run("dgae pairs @noise.png --size 6 --count 3000 --shifts 0 --angles 90,180 --out @pairs");
        shell.run("dgae train @pairs/X.npy @pairs/Y.npy --features 120 --codes 8 --steps 800 --rate 0.3 --out @dgae");
    }

    @Test
    void bdsInfersEverySwitchOfUnequalLengthSequences() {
        NpyArray inferredSwitches = new NpyArray(directory.resolve("bds/switches.npy"), 2);
        for (int n = 0; n < SEQUENCES; n++) {
            for (int t = 1; t < STEPS; t++) {
                assertEquals(t < STEPS - n ? SWITCHES[n][t] : -1, inferredSwitches.get(n, t));
            }
        }
        NpyArray transitions = new NpyArray(directory.resolve("bds/A.npy"), 3);
        assertEquals(2 * Math.cos(0.8), transitions.get(1, 0, 0) + transitions.get(1, 1, 1), 1e-3);
    }

    @Test
    void savedBdsInfersFromCsvAndFromItsOwnSamples() {
        shell.run("bds infer @bds @first.csv --filter --histories 1 --out @first");
        float[] inferredSwitches = MatrixReader.read(directory.resolve("first/switches.npy"))[0];
        IntStream.range(1, STEPS).forEach(t -> assertEquals(SWITCHES[0][t], inferredSwitches[t]));
        shell.run("bds sample @bds --sequences 3 --steps 9 --out @drawn");
        shell.run("bds infer @bds/model.npz @drawn/observations.npy --out @again");
        for (int n = 0; n < 3; n++) {
            assertArrayEquals(
                    Arrays.copyOfRange(MatrixReader.read(directory.resolve("drawn/switches.npy"))[n], 1, 9),
                    Arrays.copyOfRange(MatrixReader.read(directory.resolve("again/switches.npy"))[n], 1, 9));
        }
    }

    @Test
    void computesAnalogiesOfArraysAndImages() throws IOException {
        Json result = Json.read(directory.resolve("dgae/result.json"));
        assertTrue(result.get("held_out_error").asNumber()
                < 0.1 * result.get("unchanged_error").asNumber());
        float[][] x = MatrixReader.read(directory.resolve("pairs/X.npy"));
        float[][] y = MatrixReader.read(directory.resolve("pairs/Y.npy"));
        float[][][] inputs = {{x[1]}, {y[1]}, {x[6]}};
        for (int i = 0; i < 3; i++) {
            Npy.write(inputs[i], directory.resolve("abc".charAt(i) + ".npy"));
            ImageFiles.write(Image.createGrey(6, 6, inputs[i][0]), directory.resolve("abc".charAt(i) + ".png"));
        }
        shell.run("dgae analogy @dgae @a.npy @b.npy @c.npy --out @d.npy");
        shell.run("dgae analogy @dgae @a.png @b.png @c.png --out @d.png");
        assertArrayEquals(y[6], MatrixReader.read(directory.resolve("d.npy"))[0], 0.3f);
        assertArrayEquals(y[6], ImageFiles.read(directory.resolve("d.png")).computeLuma(), 0.3f);
        shell.run("dgae encode @dgae @a.png @b.png --out @code.npy");
        assertEquals(8, MatrixReader.read(directory.resolve("code.npy"))[0].length);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "bds fit @hole.npy --states 2 --switches 2 --out @bad|NaN in sequence 1, step 2",
                "bds fit @vector.npy --states 2 --switches 2 --out @bad|shape [50]",
                "bds fit @flat.npy --states 2 --switches 2 --out @bad|a matrix is one sequence",
                "bds fit @turning.npy @wide.npy --states 2 --switches 2 --out @bad|3 values",
                "bds fit @turning.npy --states 0 --switches 2 --out @bad|--states",
                "bds fit @runaway.npy --states 1 --switches 2 --out @bad|Rescale",
                "bds infer @bds @wide.npy --out @bad|fitted to 2",
                "bds infer @dgae @turning.npy --out @bad|kind 'dgae'",
                "bds infer @bds @bds/states.npy --out @bds --overwrite|holds a fit",
                "bds sample @bds --out @bds --overwrite|holds a fit",
                "bds fit @turning.npy --states 2 --switches 2 --out @wide.npy/bad|cannot be made",
                "dgae train @pairs/X.npy @flat.npy --out @bad|3000 rows",
                "dgae train @flat.npy @flat.npy --out @bad|do not differ",
                "dgae train @pairs/X.npy @pairs/Y.npy --rate 1e5 --out @bad|diverged",
                "dgae train @pairs/X.npy @pairs/Y.npy --form full --features 9000 --out @bad|limit",
                "dgae analogy @dgae @flat.npy @flat.npy @pairs/X.npy --out @bad.npy|30 rows",
                "dgae analogy @dgae @noise.png @noise.png @noise.png --out @bad.png|trained on 36",
                "dgae analogy @dgae @flat.npy @flat.npy @flat.npy --out @flat.npy --overwrite|would replace the input",
                "experiment dgae-norb --out @bad|small NORB"
            })
    void rejectsBadInputWithCause(String line, String cause) {
        shell.assertRejected(line, cause);
        assertFalse(Files.exists(directory.resolve("bad")));
    }

    private static void writeArray(String name, IntToDoubleFunction value, long... shape) throws IOException {
        try (NpyWriter out = new NpyWriter(directory.resolve(name), NpyWriter.Type.F4, shape)) {
            for (int i = 0; i < Arrays.stream(shape).reduce(1, (a, b) -> a * b); i++) {
                out.put(value.applyAsDouble(i));
            }
        }
    }
}
