package org.spikesort.io.array;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;

/** Writes a {@code .npy} array value by value, with the last index varying fastest. */
public final class NpyWriter implements Closeable {
    /** The supported element types, by their NumPy codes. */
    public enum Type {
        I4,
        I8,
        F4
    }

    private final OutputStream out;
    private final Type type;
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);

    /** Creates {@code file} and buffers its header. The caller must put exactly as many values as {@code shape} has. */
    public NpyWriter(Path file, Type type, long... shape) throws IOException {
        this.type = type;
        out = Files.newOutputStream(file);
        buffer.put(NpyHeader.encodeHeader(type.name().toLowerCase(Locale.ROOT), shape));
    }

    /** Writes the vector of {@code value(0)} to {@code value(length - 1)} to {@code file}. */
    public static void writeVector(Path file, Type type, int length, IntToDoubleFunction value) throws IOException {
        try (NpyWriter out = new NpyWriter(file, type, length)) {
            for (int i = 0; i < length; i++) {
                out.put(value.applyAsDouble(i));
            }
        }
    }

    /** Appends {@code value}, cast to the element type. */
    public void put(double value) throws IOException {
        if (buffer.remaining() < Long.BYTES) {
            flush();
        }
        switch (type) {
            case I4 -> buffer.putInt((int) value);
            case I8 -> buffer.putLong((long) value);
            case F4 -> buffer.putFloat((float) value);
        }
    }

    private void flush() throws IOException {
        out.write(buffer.array(), 0, buffer.position());
        buffer.clear();
    }

    @Override
    public void close() throws IOException {
        try (out) {
            flush();
        }
    }
}
