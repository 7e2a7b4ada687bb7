package org.spikesort.io.array;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.spikesort.io.BadInputException;

/** Reads and writes float matrices as {@code .npy} files. The bytes are streamed, so only the floats stay in memory. */
public final class Npy {

    private Npy() {}

    static float[][] read(Path file) {
        NpyHeader header = NpyHeader.read(file);
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            in.skipNBytes(header.dataOffset());
            return readValues(file, header, in);
        } catch (EOFException e) {
            throw BadInputException.broken(file, "it ends before the array that its header describes");
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    private static float[][] readValues(Path file, NpyHeader header, DataInputStream in) throws IOException {
        ToDoubleFunction<ByteBuffer> decoder = header.createDecoder(file);
        if (header.shape().length != 2) {
            throw new BadInputException(file + " has the shape " + Arrays.toString(header.shape())
                    + ", but two dimensions are needed, with a row for each data point. Reshape it.");
        }
        long rows = header.shape()[0];
        long columns = header.shape()[1];
        int itemBytes = header.getItemBytes();
        if ((double) rows * columns * itemBytes > Files.size(file)) {
            throw new EOFException();
        }
        MatrixReader.checkSize(file, rows, columns);
        float[][] matrix = new float[(int) rows][(int) columns];
        boolean fortranOrder = header.fortranOrder();
        int innerLength = (int) (fortranOrder ? rows : columns);
        ByteBuffer bytes = ByteBuffer.allocate(innerLength * itemBytes).order(header.getByteOrder());
        for (int i = 0; i < (fortranOrder ? columns : rows); i++) {
            in.readFully(bytes.clear().array());
            for (int j = 0; j < innerLength; j++) {
                matrix[fortranOrder ? j : i][fortranOrder ? i : j] = (float) decoder.applyAsDouble(bytes);
            }
        }
        return matrix;
    }

    /** Writes {@code rows}, which must have equal length, to {@code file} as float32. */
    public static void write(float[][] rows, Path file) throws IOException {
        int columns = rows.length == 0 ? 0 : rows[0].length;
        try (NpyWriter out = new NpyWriter(file, NpyWriter.Type.F4, rows.length, columns)) {
            for (float[] row : rows) {
                for (float value : row) {
                    out.put(value);
                }
            }
        }
    }
}
