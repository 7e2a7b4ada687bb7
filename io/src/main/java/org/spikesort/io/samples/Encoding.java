package org.spikesort.io.samples;

import java.io.Serializable;
import java.nio.ByteOrder;

/**
 * How a file encodes its samples.
 *
 * @param zero the stored value that represents zero volts
 */
public record Encoding(SampleType type, boolean bigEndian, double zero) implements Serializable {
    /** Returns the little-endian encoding of {@code type}, with zero at the midpoint of its range. */
    public static Encoding of(SampleType type) {
        return new Encoding(type, false, type.middle());
    }

    /** Returns the byte order of a sample. */
    public ByteOrder order() {
        return bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }
}
