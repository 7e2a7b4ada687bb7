package org.spikesort.compute.matrix;

/** The scalar innermost loop of {@link MatrixMultiply}. {@link VectorGemmMicrokernel} is bit-identical. */
class GemmMicrokernel {
    static final int ROW_COUNT = 6;

    /** Returns the column count of a tile and of a packed panel. */
    int getTileWidth() {
        return 16;
    }

    /**
     * Adds to a full tile of {@code out} the product of {@link #ROW_COUNT} rows of {@code a} and a panel. The rows past
     * the last of {@code a}, and the columns from {@code columnCount} on, receive unspecified values.
     *
     * @param panel from index {@code from}, one row of {@link #getTileWidth} values for each column of {@code a}
     */
    void addProduct(
            Matrix a, int row, float[] panel, int from, int columnCount, float[] out, int outOffset, int outStride) {
        for (int r = 0; r < Math.min(ROW_COUNT, a.rowCount() - row); r++) {
            for (int k = 0; k < a.columnCount(); k++) {
                float factor = a.get(row + r, k);
                for (int c = 0; c < columnCount; c++) {
                    int i = outOffset + r * outStride + c;
                    out[i] = Math.fma(panel[from + k * getTileWidth() + c], factor, out[i]);
                }
            }
        }
    }
}
