package org.spikesort.compute.matrix;

/** A view of a flat array, whose entry (r, c) is {@code values[offset + r * rowStride + c * columnStride]}. */
public record Matrix(float[] values, int offset, int rowCount, int columnCount, int rowStride, int columnStride) {
    /** Returns a row-major view of the start of {@code values}. */
    public static Matrix of(float[] values, int rowCount, int columnCount) {
        return new Matrix(values, 0, rowCount, columnCount, columnCount, 1);
    }

    public static Matrix zeros(int rowCount, int columnCount) {
        return of(new float[Math.multiplyExact(rowCount, columnCount)], rowCount, columnCount);
    }

    /** Returns a copy of {@code sourceRows}, which must be at least one and of equal length. */
    public static Matrix copyOf(float[][] sourceRows) {
        Matrix copy = zeros(sourceRows.length, sourceRows[0].length);
        for (int row = 0; row < sourceRows.length; row++) {
            System.arraycopy(sourceRows[row], 0, copy.values, copy.indexOf(row, 0), copy.columnCount);
        }
        return copy;
    }

    public int indexOf(int row, int column) {
        return offset + row * rowStride + column * columnStride;
    }

    public float get(int row, int column) {
        return values[indexOf(row, column)];
    }

    /** Returns a copy of one row. */
    public float[] copyRow(int row) {
        float[] copy = new float[columnCount];
        for (int column = 0; column < columnCount; column++) {
            copy[column] = get(row, column);
        }
        return copy;
    }

    /** Returns a transposed view of the same values. */
    public Matrix transpose() {
        return new Matrix(values, offset, columnCount, rowCount, columnStride, rowStride);
    }

    /** Returns a view of {@code count} rows from {@code firstRow}. */
    public Matrix sliceRows(int firstRow, int count) {
        return new Matrix(values, indexOf(firstRow, 0), count, columnCount, rowStride, columnStride);
    }
}
