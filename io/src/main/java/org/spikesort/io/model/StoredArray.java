package org.spikesort.io.model;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.spikesort.io.array.NpyHeader;
import org.spikesort.io.text.Json;

/**
 * An array of a {@link ModelFile}. In the file, short rows are padded with NaN.
 *
 * @param rows {@code double[]} rows if {@code doublePrecision} is true, else {@code float[]} rows
 */
@SuppressWarnings("ArrayRecordComponent")
record StoredArray(Object[] rows, boolean doublePrecision) {
    String getNumpyType() {
        return doublePrecision ? "f8" : "f4";
    }

    int getColumnCount() {
        int columnCount = 0;
        for (Object row : rows) {
            columnCount = Math.max(columnCount, Array.getLength(row));
        }
        return columnCount;
    }

    void write(OutputStream out) throws IOException {
        int columnCount = getColumnCount();
        out.write(NpyHeader.encodeHeader(getNumpyType(), rows.length, columnCount));
        ByteBuffer bytes =
                ByteBuffer.allocate(columnCount * (doublePrecision ? 8 : 4)).order(ByteOrder.LITTLE_ENDIAN);
        for (Object row : rows) {
            bytes.clear();
            for (int i = 0, length = Array.getLength(row); i < columnCount; i++) {
                if (doublePrecision) {
                    bytes.putDouble(i < length ? ((double[]) row)[i] : Double.NaN);
                } else {
                    bytes.putFloat(i < length ? ((float[]) row)[i] : Float.NaN);
                }
            }
            out.write(bytes.array());
        }
    }

    /**
     * Reads an array whose {@code shape} lists its type, row count and column count, and which fits {@code maxBytes}.
     */
    static StoredArray read(InputStream in, List<Json> shape, long maxBytes) throws IOException {
        if (shape.size() != 3) {
            throw new EOFException();
        }
        boolean doublePrecision = shape.get(0).asText().equals("f8");
        int rowCount = shape.get(1).asInt();
        int columnCount = shape.get(2).asInt();
        if (rowCount < 0 || columnCount < 0 || Math.max(1.0, rowCount) * Math.max(1, 4.0 * columnCount) > maxBytes) {
            throw new EOFException();
        }
        StoredArray array =
                new StoredArray(doublePrecision ? new double[rowCount][] : new float[rowCount][], doublePrecision);
        DataInputStream data = new DataInputStream(in);
        data.skipNBytes(NpyHeader.encodeHeader(array.getNumpyType(), rowCount, columnCount).length);
        ByteBuffer bytes =
                ByteBuffer.allocate(columnCount * (doublePrecision ? 8 : 4)).order(ByteOrder.LITTLE_ENDIAN);
        for (int r = 0; r < rowCount; r++) {
            data.readFully(bytes.array());
            int length = columnCount;
            while (length > 0
                    && Double.isNaN(
                            doublePrecision ? bytes.getDouble(8 * length - 8) : bytes.getFloat(4 * length - 4))) {
                length--;
            }
            array.rows[r] = doublePrecision ? new double[length] : new float[length];
            if (doublePrecision) {
                bytes.asDoubleBuffer().get((double[]) array.rows[r]);
            } else {
                bytes.asFloatBuffer().get((float[]) array.rows[r]);
            }
        }
        return array;
    }
}
