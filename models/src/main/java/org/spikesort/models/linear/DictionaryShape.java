package org.spikesort.models.linear;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The dimensions of a dictionary. A data point has {@code frames} frames of {@code channels} values each. An element is
 * longer by {@code shifts - 1} frames, and its atom at shift t is the crop that starts at frame t. DSC is the case of
 * one shift.
 *
 * @param elements the number of elements (H)
 * @param frames the number of frames in a point (D_y)
 * @param shifts the number of shifts (tau)
 */
public record DictionaryShape(int elements, int frames, int channels, int shifts) implements Serializable {
    /** The limit on elements times shifts, since the Gram matrix and the second moments are quadratic in it. */
    public static final int MAX_ATOMS = 4096;

    public DictionaryShape {
        if (elements < 1 || frames < 1 || channels < 1 || shifts < 1) {
            throw new IllegalArgumentException("dictionary dimensions must be at least 1, got elements=" + elements
                    + ", frames=" + frames + ", channels=" + channels + ", shifts=" + shifts);
        }
        if ((long) elements * shifts > MAX_ATOMS) {
            throw new IllegalArgumentException(
                    elements + " elements at " + shifts + " shifts are more than " + MAX_ATOMS + " atoms");
        }
    }

    /** DSC on points of {@code dimensions} values. */
    public static DictionaryShape dsc(int elements, int dimensions) {
        return new DictionaryShape(elements, 1, dimensions, 1);
    }

    /** iDSC on one channel, with elements of {@code elementLength} (D_w) values. */
    public static DictionaryShape idsc(int elements, int pointLength, int elementLength) {
        return new DictionaryShape(elements, pointLength, 1, elementLength - pointLength + 1);
    }

    /** Returns a copy with {@code count} elements. */
    public DictionaryShape withElements(int count) {
        return new DictionaryShape(count, frames, channels, shifts);
    }

    /** Returns the number of values in a data point. */
    public int getPointLength() {
        return frames * channels;
    }

    /** Returns the number of values in an element. */
    public int getElementLength() {
        return (frames + shifts - 1) * channels;
    }

    /** Returns the number of atoms: elements times shifts. */
    public int getAtomCount() {
        return elements * shifts;
    }

    /** Splits concatenated elements into one row per element. */
    public float[][] splitElements(float[] weights) {
        int length = getElementLength();
        return IntStream.range(0, elements)
                .mapToObj(h -> Arrays.copyOfRange(weights, h * length, (h + 1) * length))
                .toArray(float[][]::new);
    }

    /** Concatenates one row per element into a single array. */
    public float[] joinElements(float[][] rows) {
        float[] weights = new float[elements * getElementLength()];
        for (int h = 0; h < elements; h++) {
            System.arraycopy(rows[h], 0, weights, h * getElementLength(), getElementLength());
        }
        return weights;
    }

    /** Returns the offset of {@code atom} in the array of concatenated elements. */
    public int getAtomOffset(int atom) {
        return atom / shifts * getElementLength() + atom % shifts * channels;
    }
}
