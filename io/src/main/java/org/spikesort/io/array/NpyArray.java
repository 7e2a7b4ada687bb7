package org.spikesort.io.array;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;

/**
 * A {@code .npy} array of any real type, kept in its stored encoding. Integers are exact up to 2^53. Not thread-safe.
 */
public final class NpyArray {
    private static final long MAX_BYTES = Integer.MAX_VALUE - 64;

    private final Path file;
    private final ByteBuffer bytes;
    private final ToDoubleFunction<ByteBuffer> decoder;
    private final int[] sizes;
    private final int[] strides;

    /**
     * Reads an array with {@code dimensions} axes. Trailing axes of size 1 may be absent from the file, and a vector
     * may be stored as a row or a column.
     */
    public NpyArray(Path file, int dimensions) {
        this.file = file;
        NpyHeader header = NpyHeader.read(file);
        decoder = header.createDecoder(file);
        long[] shape = dimensions == 1
                ? Arrays.stream(header.shape()).filter(n -> n != 1).toArray()
                : header.shape();
        if (shape.length > dimensions) {
            throw BadInputException.broken(
                    file, "its shape is " + Arrays.toString(header.shape()) + ", which has too many dimensions");
        }
        sizes = new int[dimensions];
        strides = new int[dimensions];
        double stride = header.getItemBytes();
        for (int i = 0; i < dimensions; i++) {
            int axis = header.fortranOrder() ? i : dimensions - 1 - i;
            sizes[axis] = (int) Math.min(MAX_BYTES, axis < shape.length ? shape[axis] : 1);
            strides[axis] = (int) stride;
            stride *= sizes[axis];
        }
        if (stride > BinaryFile.getSize(file) - header.dataOffset()) {
            throw BadInputException.broken(file, "it ends before the array that its header describes");
        } else if (stride >= MAX_BYTES) {
            throw new BadInputException(file + " is larger than the limit of 2 GB for such an array.");
        }
        try (BinaryFile in = new BinaryFile(file)) {
            bytes = in.read(header.dataOffset(), (int) stride);
        }
        bytes.order(header.getByteOrder());
    }

    /** Returns the length of {@code axis}. */
    public int getSize(int axis) {
        return sizes[axis];
    }

    /**
     * Returns this array if {@code axis} has {@code expectedSize}, and otherwise throws an error with {@code axisName}.
     */
    public NpyArray requireSize(int axis, int expectedSize, String axisName) {
        if (sizes[axis] != expectedSize) {
            throw BadInputException.broken(
                    file, "it has " + sizes[axis] + " " + axisName + ", expected " + expectedSize);
        }
        return this;
    }

    /** Returns element {@code i} of a vector. */
    public double get(int i) {
        return decoder.applyAsDouble(bytes.position(i * strides[0]));
    }

    /** Returns element {@code (i, j)} of a matrix. */
    public double get(int i, int j) {
        return decoder.applyAsDouble(bytes.position(i * strides[0] + j * strides[1]));
    }

    /** Returns element {@code (i, j, k)} of a three-dimensional array. */
    public double get(int i, int j, int k) {
        return decoder.applyAsDouble(bytes.position(i * strides[0] + j * strides[1] + k * strides[2]));
    }

    /** Returns element {@code i} of a vector, which must be an integer in {@code [0, end)}. */
    public int getIndex(int i, int end) {
        double value = get(i);
        if (!(value >= 0 && value < end && value == (int) value)) {
            throw BadInputException.broken(file, "it holds " + value + ", expected an integer from 0 to " + (end - 1));
        }
        return (int) value;
    }
}
