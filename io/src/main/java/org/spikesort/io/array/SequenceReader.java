package org.spikesort.io.array;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.io.BadInputException;

/** Reads sequences of vectors. A sequence has one row per time step, and all rows have the same length. */
public final class SequenceReader {
    private SequenceReader() {}

    /**
     * Reads the sequences of all {@code files}. A file is either an array of sequence by time by dimension, in which
     * short sequences are padded with rows of NaN, or a matrix or text table that holds one sequence.
     */
    public static List<double[][]> read(List<Path> files) {
        List<double[][]> sequences = new ArrayList<>();
        for (Path file : files) {
            List<double[][]> fileSequences = NpyHeader.isNpyFile(file)
                    ? readArray(file)
                    : List.<double[][]>of(toDoubles(MatrixReader.read(file)));
            if (!sequences.isEmpty()
                    && fileSequences.get(0)[0].length != sequences.get(0)[0].length) {
                throw new BadInputException("A step has " + fileSequences.get(0)[0].length + " values in " + file
                        + ", but " + sequences.get(0)[0].length + " in " + files.get(0)
                        + ". All sequences need the same.");
            }
            sequences.addAll(fileSequences);
        }
        return sequences;
    }

    private static List<double[][]> readArray(Path file) {
        long[] shape = NpyHeader.read(file).shape();
        if (shape.length < 2 || shape.length > 3 || Arrays.stream(shape).anyMatch(size -> size == 0)) {
            throw new BadInputException(file + " has the shape " + Arrays.toString(shape)
                    + ", but sequence x time x dimension is needed, with at least one of each. Reshape it.");
        }
        NpyArray array = new NpyArray(file, 3);
        MatrixReader.checkSize(file, (long) array.getSize(0) * array.getSize(1), array.getSize(2));
        boolean isSingleSequence = shape.length == 2;
        List<double[][]> sequences = new ArrayList<>();
        for (int n = 0; n < (isSingleSequence ? 1 : array.getSize(0)); n++) {
            double[][] rows =
                    new double[array.getSize(isSingleSequence ? 0 : 1)][array.getSize(isSingleSequence ? 1 : 2)];
            for (int t = 0; t < rows.length; t++) {
                for (int d = 0; d < rows[t].length; d++) {
                    rows[t][d] = isSingleSequence ? array.get(t, d) : array.get(n, t, d);
                }
            }
            sequences.add(stripPadding(file, n, rows));
        }
        return sequences;
    }

    private static double[][] stripPadding(Path file, int sequence, double[][] rows) {
        int length = rows.length;
        while (length > 1 && Arrays.stream(rows[length - 1]).allMatch(Double::isNaN)) {
            length--;
        }
        for (int t = 0; t < length; t++) {
            for (double value : rows[t]) {
                if (!Double.isFinite(value)) {
                    throw new BadInputException(file + " holds " + value + " in sequence " + sequence + ", step " + t
                            + " (from 0). NaN may only fill the rows after a sequence's end: cut it in two there.");
                }
            }
        }
        return Arrays.copyOf(rows, length);
    }

    private static double[][] toDoubles(float[][] rows) {
        return Arrays.stream(rows)
                .map(row ->
                        IntStream.range(0, row.length).mapToDouble(d -> row[d]).toArray())
                .toArray(double[][]::new);
    }
}
