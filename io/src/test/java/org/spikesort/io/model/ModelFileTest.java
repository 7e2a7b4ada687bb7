package org.spikesort.io.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.io.BadInputException;

class ModelFileTest {
    private static final float[][] RAGGED = {{1, 2, 3}, {}, {0.1f}};
    private static final double[][] DOUBLES = {{Math.PI, 1e-300}};

    @TempDir
    Path directory;

    private Path saveModel() {
        Path file = directory.resolve("model");
        new ModelFile("toy", 2, Map.of("sigma", 1e-7 / 3))
                .put("ragged", RAGGED)
                .put("wide", DOUBLES)
                .put("none", new float[0][])
                .write(file);
        return file;
    }

    private static void assertIntact(ModelFile model) {
        assertEquals(
                1e-7 / 3, model.requireKind("toy", 2).getMetadata().get("sigma").asNumber());
        assertArrayEquals(RAGGED, model.getFloats("ragged"));
        assertArrayEquals(DOUBLES, model.getDoubles("wide"));
        assertEquals(0, model.getFloats("none").length);
    }

    @Test
    void roundTripsWithIdenticalBytes() throws IOException {
        ModelFile model = ModelFile.read(saveModel());
        assertIntact(model);
        model.write(directory.resolve("again"));
        assertEquals(-1, Files.mismatch(saveModel(), directory.resolve("again")));
    }

    @Test
    void rejectsOtherKindAndNewerVersion() {
        ModelFile model = ModelFile.read(saveModel());
        assertTrue(assertThrows(BadInputException.class, () -> model.requireKind("dsc", 2))
                .getMessage()
                .contains("'toy'"));
        assertTrue(assertThrows(BadInputException.class, () -> model.requireKind("toy", 1))
                .getMessage()
                .contains("later spikesort"));
    }

    @Test
    void rejectsCorruptFileUnlessContentIsIntact() throws IOException {
        byte[] bytes = Files.readAllBytes(saveModel());
        Path file = directory.resolve("damaged");
        int rejectedCount = 0;
        for (int i = 0; i < 2 * bytes.length; i++) {
            byte[] corrupt = Arrays.copyOf(bytes, i % 2 == 0 ? bytes.length : i / 2);
            if (i % 2 == 0) {
                corrupt[i / 2] ^= (byte) (1 << (i / 2 % 8));
            }
            Files.write(file, corrupt);
            ModelFile model;
            try {
                model = ModelFile.read(file);
            } catch (BadInputException e) {
                rejectedCount++;
                continue;
            }
            assertIntact(model);
        }
        assertTrue(rejectedCount > bytes.length);
    }
}
