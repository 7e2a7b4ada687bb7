package org.spikesort.experiments.bds;

import java.util.List;
import java.util.function.Function;
import org.spikesort.io.array.NpyWriter;
import org.spikesort.io.files.AtomicOutput;

/** Writes sequences of unequal length as padded {@code .npy} arrays. */
final class PaddedArrays {
    private PaddedArrays() {}

    /** Returns a float array of shape (item, row, column), with short items padded with NaN. */
    static <T> AtomicOutput.ContentWriter padRows(List<T> items, Function<T, double[][]> rowsOf) {
        return path -> {
            List<double[][]> arrays = items.stream().map(rowsOf).toList();
            int maxLength = arrays.stream().mapToInt(rows -> rows.length).max().orElseThrow();
            int width = arrays.get(0)[0].length;
            try (NpyWriter out = new NpyWriter(path, NpyWriter.Type.F4, arrays.size(), maxLength, width)) {
                for (double[][] rows : arrays) {
                    for (int i = 0; i < maxLength * width; i++) {
                        out.put(i / width < rows.length ? rows[i / width][i % width] : Double.NaN);
                    }
                }
            }
        };
    }

    /** Returns an integer array of shape (sequence, time), with short sequences padded with -1. */
    static <T> AtomicOutput.ContentWriter padSwitches(List<T> items, Function<T, int[]> switchesOf) {
        return path -> {
            List<int[]> arrays = items.stream().map(switchesOf).toList();
            int maxLength = arrays.stream().mapToInt(row -> row.length).max().orElseThrow();
            try (NpyWriter out = new NpyWriter(path, NpyWriter.Type.I4, arrays.size(), maxLength)) {
                for (int[] row : arrays) {
                    for (int t = 0; t < maxLength; t++) {
                        out.put(t < row.length ? row[t] : -1);
                    }
                }
            }
        };
    }
}
