package org.spikesort.io.samples;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The numeric type of a stored sample. */
public enum SampleType {
    INT8(1, 0),
    UINT8(1, 128),
    INT16(2, 0),
    UINT16(2, 32_768),
    INT24(3, 0),
    INT32(4, 0),
    UINT32(4, 2_147_483_648.0),
    INT64(8, 0),
    FLOAT32(4, 0),
    FLOAT64(8, 0);

    private final int bytes;
    private final double middle;

    SampleType(int bytes, double middle) {
        this.bytes = bytes;
        this.middle = middle;
    }

    /** Returns the number of bytes per sample. */
    public int bytes() {
        return bytes;
    }

    /** Returns the midpoint of the type's range, which represents zero volts unless a header states otherwise. */
    public double middle() {
        return middle;
    }

    /** Returns the value at byte {@code offset} of {@code buffer}. 24-bit values are little-endian. */
    public double get(ByteBuffer buffer, int offset) {
        return switch (this) {
            case INT8 -> buffer.get(offset);
            case UINT8 -> buffer.get(offset) & 0xFF;
            case INT16 -> buffer.getShort(offset);
            case UINT16 -> buffer.getChar(offset);
            case INT24 -> (buffer.get(offset + 2) << 16) | buffer.getChar(offset);
            case INT32 -> buffer.getInt(offset);
            case UINT32 -> (double) Integer.toUnsignedLong(buffer.getInt(offset));
            case INT64 -> (double) buffer.getLong(offset);
            case FLOAT32 -> buffer.getFloat(offset);
            case FLOAT64 -> buffer.getDouble(offset);
        };
    }

    /**
     * Returns the type with NumPy's {@code kind} ({@code i}, {@code u} or {@code f}) and size {@code bytes}, if any.
     */
    public static Optional<SampleType> of(char kind, int bytes) {
        return Arrays.stream(values())
                .filter(type -> type.bytes == bytes && type.toString().charAt(0) == kind)
                .findFirst();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
