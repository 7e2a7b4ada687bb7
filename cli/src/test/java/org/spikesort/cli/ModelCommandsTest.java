package org.spikesort.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.io.array.MatrixReader;

class ModelCommandsTest {
    @TempDir
    Path directory;

    @Test
    void fitsCsvImputesMissingValuesAndSamples() throws IOException {
        Shell shell = new Shell(directory);
        Files.writeString(directory.resolve("data.csv"), "a,b,c\n" + "5,,0\n5,5,0\n0,7,7\n5,7,7\n0,0,0\n".repeat(20));
        shell.run("model fit @data.csv --type MCA --elements 2 --out @fit");
        shell.run("model infer @fit @data.csv --out @found");
        assertEquals(5, MatrixReader.read(directory.resolve("found/reconstruction.npy"))[0][1], 0.01);
        shell.run("model sample @fit/model.npz --count 7 --out @drawn");
        assertEquals(7, MatrixReader.read(directory.resolve("drawn/points.npy")).length);
        shell.assertRejected("model sample @fit --out @fit --overwrite", "holds a fit");
        shell.assertRejected("model infer @fit @found/reconstruction.npy --out @found --overwrite", "input");
        shell.assertRejected("model infer @data.csv @data.csv --out @other", "not a model");
    }

    @Test
    void listsExperiments() {
        Shell shell = new Shell(directory);
        assertTrue(shell.run("experiment").contains("nmf-digits"));
        shell.assertRejected("experiment bars", "mca-bars");
        shell.assertRejected("experiment mca-bars @mine.npy --out @bars", "own data");
    }
}
