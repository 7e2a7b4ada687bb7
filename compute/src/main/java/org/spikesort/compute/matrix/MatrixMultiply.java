package org.spikesort.compute.matrix;

import java.util.Arrays;
import org.spikesort.compute.kernel.VectorModule;
import org.spikesort.compute.signal.ScratchBuffer;

/**
 * Blocked matrix multiplication on the calling thread. Each entry is one chain of fused multiply-adds in index order,
 * so the result depends neither on the vector width nor on how a caller partitions the output among threads.
 */
public final class MatrixMultiply {
    private static final GemmMicrokernel BEST =
            VectorModule.tryLoad() ? new VectorGemmMicrokernel() : new GemmMicrokernel();

    /** The value count of a packed block of the right factor, which fits in the L2 cache. */
    private static final int BLOCK_VALUE_COUNT = 96 * 1024;

    private static final int BLOCK_COLUMN_COUNT = 384;

    /** The inner dimension above which a strided output costs less than packing a transposed factor. */
    private static final int MIN_TRANSPOSE_DEPTH = 256;

    private static final ScratchBuffer PACKED = new ScratchBuffer();

    private MatrixMultiply() {}

    /** Returns the product {@code a b} as a new matrix. */
    public static Matrix multiply(Matrix a, Matrix b) {
        Matrix out = Matrix.zeros(a.rowCount(), b.columnCount());
        addProduct(a, b, out);
        return out;
    }

    /** Adds {@code a b} to {@code out}, which must not overlap either factor. */
    public static void addProduct(Matrix a, Matrix b, Matrix out) {
        addProduct(BEST, a, b, out);
    }

    static void addProduct(GemmMicrokernel microkernel, Matrix a, Matrix b, Matrix out) {
        if (a.columnCount() != b.rowCount() || out.rowCount() != a.rowCount() || out.columnCount() != b.columnCount()) {
            throw new IllegalArgumentException("shape mismatch: a is " + formatShape(a) + ", b is " + formatShape(b)
                    + ", out is " + formatShape(out));
        }
        // Only the right factor is packed. That is slow for a large transposed one, so then compute out' = b' a'.
        if (b.columnStride() != 1
                && b.columnCount() > a.rowCount()
                && b.rowCount() > Math.max(MIN_TRANSPOSE_DEPTH, a.rowCount())) {
            addBlocks(microkernel, b.transpose(), a.transpose(), out.transpose());
        } else {
            addBlocks(microkernel, a, b, out);
        }
    }

    private static String formatShape(Matrix matrix) {
        return matrix.rowCount() + "x" + matrix.columnCount();
    }

    private static void addBlocks(GemmMicrokernel microkernel, Matrix a, Matrix b, Matrix out) {
        int width = microkernel.getTileWidth();
        float[] packed = PACKED.get(BLOCK_VALUE_COUNT + GemmMicrokernel.ROW_COUNT * width);
        for (int column = 0; column < b.columnCount(); column += BLOCK_COLUMN_COUNT) {
            int columnCount = Math.min(BLOCK_COLUMN_COUNT, b.columnCount() - column);
            int blockRows = BLOCK_VALUE_COUNT / (Math.ceilDiv(columnCount, width) * width);
            for (int k = 0; k < b.rowCount(); k += blockRows) {
                int depth = Math.min(blockRows, b.rowCount() - k);
                packPanels(b.sliceRows(k, depth), column, columnCount, width, packed);
                Matrix left = a.transpose().sliceRows(k, depth).transpose();
                for (int row = 0; row < a.rowCount(); row += GemmMicrokernel.ROW_COUNT) {
                    for (int c = 0; c < columnCount; c += width) {
                        addTile(microkernel, left, row, packed, c * depth, out, column + c);
                    }
                }
            }
        }
    }

    /** Copies columns into panels of {@code width}, one after another, and pads the last with zeros. */
    private static void packPanels(Matrix b, int column, int columnCount, int width, float[] packed) {
        if (columnCount % width != 0) {
            int last = columnCount / width * width;
            Arrays.fill(packed, last * b.rowCount(), (last + width) * b.rowCount(), 0);
        }
        for (int k = 0; k < b.rowCount(); k++) {
            for (int c = 0; c < columnCount; c += width) {
                int count = Math.min(width, columnCount - c);
                copyStrided(
                        b.values(),
                        b.indexOf(k, column + c),
                        b.columnStride(),
                        packed,
                        c * b.rowCount() + k * width,
                        1,
                        count);
            }
        }
    }

    /** Adds one tile. If it is partial or its rows are strided, it is staged in {@code packed}, after the panels. */
    private static void addTile(
            GemmMicrokernel microkernel, Matrix a, int row, float[] packed, int from, Matrix out, int column) {
        int width = microkernel.getTileWidth();
        int rowCount = Math.min(GemmMicrokernel.ROW_COUNT, out.rowCount() - row);
        int columnCount = Math.min(width, out.columnCount() - column);
        if (rowCount == GemmMicrokernel.ROW_COUNT && columnCount == width && out.columnStride() == 1) {
            microkernel.addProduct(
                    a, row, packed, from, columnCount, out.values(), out.indexOf(row, column), out.rowStride());
            return;
        }
        int stagingOffset = BLOCK_VALUE_COUNT;
        for (int r = 0; r < rowCount; r++) {
            copyStrided(
                    out.values(),
                    out.indexOf(row + r, column),
                    out.columnStride(),
                    packed,
                    stagingOffset + r * width,
                    1,
                    columnCount);
        }
        microkernel.addProduct(a, row, packed, from, columnCount, packed, stagingOffset, width);
        for (int r = 0; r < rowCount; r++) {
            copyStrided(
                    packed,
                    stagingOffset + r * width,
                    1,
                    out.values(),
                    out.indexOf(row + r, column),
                    out.columnStride(),
                    columnCount);
        }
    }

    private static void copyStrided(
            float[] source, int from, int sourceStride, float[] target, int to, int targetStride, int count) {
        if (sourceStride == 1 && targetStride == 1) {
            System.arraycopy(source, from, target, to, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            target[to + i * targetStride] = source[from + i * sourceStride];
        }
    }
}
