package org.spikesort.report;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** Plot data quantised to int16 multiples of a step. The JSON writer encodes the bytes in base64. */
final class QuantisedArray {
    private QuantisedArray() {}

    /** Concatenates and quantises {@code rows}. Non-finite values become 0. */
    static Map<String, Object> of(float[]... rows) {
        float maxMagnitude = Float.MIN_NORMAL * Short.MAX_VALUE;
        int count = 0;
        for (float[] row : rows) {
            maxMagnitude = Math.max(maxMagnitude, findMaxMagnitude(row));
            count += row.length;
        }
        float step = maxMagnitude / Short.MAX_VALUE;
        ByteBuffer bytes = ByteBuffer.allocate(Short.BYTES * count).order(ByteOrder.LITTLE_ENDIAN);
        for (float[] row : rows) {
            bytes.asShortBuffer().put(quantiseRow(row, step));
            bytes.position(bytes.position() + Short.BYTES * row.length);
        }
        return Map.of("step", step, "int16", bytes.array());
    }

    private static float findMaxMagnitude(float[] row) {
        float maxMagnitude = 0;
        for (float value : row) {
            if (Math.abs(value) > maxMagnitude && Float.isFinite(value)) {
                maxMagnitude = Math.abs(value);
            }
        }
        return maxMagnitude;
    }

    private static short[] quantiseRow(float[] row, float step) {
        short[] quantised = new short[row.length];
        for (int i = 0; i < row.length; i++) {
            quantised[i] = (short) (Float.isFinite(row[i]) ? Math.round(row[i] / step) : 0);
        }
        return quantised;
    }
}
