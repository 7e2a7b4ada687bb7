package org.spikesort.compute.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MatrixMultiplyTest {
    @Test
    void microkernelsMatchNaiveLoopAndWriteOnlyOutput() {
        Random random = new Random(1);
        for (int trial = 0; trial < 60; trial++) {
            int rowCount = 1 + random.nextInt(trial % 3 == 0 ? 70 : 14);
            int depth = 1 + random.nextInt(trial % 3 == 1 ? 1500 : 20);
            int columnCount = 1 + random.nextInt(trial % 3 == 2 ? 800 : 140);
            Matrix a = generateView(rowCount, depth, random);
            Matrix b = generateView(depth, columnCount, random);
            Matrix out = generateView(rowCount, columnCount, random);
            float[] expected = out.values().clone();
            for (int r = 0; r < rowCount; r++) {
                for (int c = 0; c < columnCount; c++) {
                    for (int k = 0; k < depth; k++) {
                        expected[out.indexOf(r, c)] = Math.fma(a.get(r, k), b.get(k, c), expected[out.indexOf(r, c)]);
                    }
                }
            }
            for (GemmMicrokernel microkernel : List.of(new GemmMicrokernel(), new VectorGemmMicrokernel())) {
                float[] sums = out.values().clone();
                MatrixMultiply.addProduct(
                        microkernel,
                        a,
                        b,
                        new Matrix(sums, out.offset(), rowCount, columnCount, out.rowStride(), out.columnStride()));
                assertArrayEquals(expected, sums);
            }
        }
    }

    @Test
    void rejectsShapeMismatch() {
        Exception thrown = assertThrows(
                IllegalArgumentException.class, () -> MatrixMultiply.multiply(Matrix.zeros(2, 3), Matrix.zeros(2, 3)));
        assertEquals("shape mismatch: a is 2x3, b is 2x3, out is 2x3", thrown.getMessage());
    }

    /** Returns a row-major or column-major view of part of a larger array. */
    private static Matrix generateView(int rowCount, int columnCount, Random random) {
        float[] values = new float[(rowCount + 3) * (columnCount + 3)];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat() - 0.5f;
        }
        return random.nextBoolean()
                ? new Matrix(values, 2, rowCount, columnCount, columnCount + 3, 1)
                : new Matrix(values, 2, rowCount, columnCount, 1, rowCount + 3);
    }
}
