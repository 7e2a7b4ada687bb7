package org.spikesort.io.array;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.BadInputException;

/** The .npy files among the resources were written by NumPy. */
class MatrixReaderTest {
    private static final float[][] MATRIX = {{1, -2, 3}, {40, 5, -6}};

    @TempDir
    Path directory;

    private static byte[] readResource(String name) throws IOException {
        try (InputStream in = MatrixReaderTest.class.getResourceAsStream(name + ".npy")) {
            return in.readAllBytes();
        }
    }

    private float[][] readMatrix(byte[] bytes) throws IOException {
        return MatrixReader.read(Files.write(directory.resolve("data.npy"), bytes));
    }

    @ParameterizedTest
    @ValueSource(strings = {"float32", "int64", "fortran-big-endian", "version2"})
    void readsNumpyFiles(String name) throws IOException {
        assertArrayEquals(MATRIX, readMatrix(readResource(name)));
    }

    @Test
    void writesSameBytesAsNumpy() throws IOException {
        Npy.write(MATRIX, directory.resolve("out.npy"));
        assertArrayEquals(readResource("float32"), Files.readAllBytes(directory.resolve("out.npy")));
    }

    @ParameterizedTest
    @CsvSource({"vector,two dimensions", "complex,type c8", "nan,column 1"})
    void reportsCauseOfInvalidArray(String name, String expectedMessage) {
        assertTrue(assertThrows(BadInputException.class, () -> readMatrix(readResource(name)))
                .getMessage()
                .contains(expectedMessage));
    }

    @Test
    void rejectsEveryTruncatedFile() throws IOException {
        byte[] complete = readResource("float32");
        for (int length = 0; length < complete.length; length++) {
            byte[] truncated = Arrays.copyOf(complete, length);
            assertThrows(BadInputException.class, () -> readMatrix(truncated));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,-2,3\n40,5,-6\n", "a;b;c\r\n1,0;-2;3\r\n\r\n40;5;-6", "1 -2 3\n4e1 5 -6"})
    void readsTables(String text) throws IOException {
        assertArrayEquals(MATRIX, MatrixReader.read(Files.writeString(directory.resolve("data.csv"), text)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1,2,5\n3,4\n", "0,1,2,3\n5,5,5,5\n", "0,7\n1,7\n2,8\n3,9\n"})
    void rejectsEmptyRaggedAndIndexedTables(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("data.csv"), text);
        assertThrows(BadInputException.class, () -> MatrixReader.read(file));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.5,nan,\n,5,-6\n",
                "a;b;c\r\n1,5;NA;#N/A\r\n;;\r\nNaN;5;-6",
                "1.5 nan nan\nnan 5 -6",
                "1.5,,,\n,5,-6,\n"
            })
    void readsMissingValues(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("data.csv"), text);
        assertArrayEquals(
                new float[][] {{1.5f, Float.NaN, Float.NaN}, {Float.NaN, 5, -6}},
                MatrixReader.readWithMissingValues(file));
        assertThrows(BadInputException.class, () -> MatrixReader.read(file));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,2,5\n3,4\n", "1,inf\n3,4\n", "x1,NaN,2\n3,4,5\n", ",0,1\n0,7,7\n1,7,2\n2,8,2\n3,9,1\n"})
    void rejectsMalformedTablesWhenMissingValuesAreAllowed(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("data.csv"), text);
        assertThrows(BadInputException.class, () -> MatrixReader.readWithMissingValues(file));
    }

    @Test
    void keepsExpectedEmptyLastColumn() throws IOException {
        Path file = Files.writeString(directory.resolve("data.csv"), "Title,,\n1,2,\n3,4,\n");
        assertArrayEquals(
                new float[][] {{1, 2, Float.NaN}, {3, 4, Float.NaN}}, MatrixReader.readWithMissingValues(file, 3));
    }

    @Test
    void readsIdxImages() throws IOException {
        byte[] bytes = {0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 2, 1, 2, 3, (byte) 255};
        Path file = directory.resolve("images-idx3-ubyte");
        assertArrayEquals(new float[][] {{1, 2}, {3, 255}}, Idx.read(Files.write(file, bytes)));
        Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
        assertThrows(BadInputException.class, () -> Idx.read(file));
    }
}
