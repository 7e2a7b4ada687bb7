package org.spikesort.io.array;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.text.Table;

/** Reads a matrix of data points from {@code .npy} or from a text table. */
public final class MatrixReader {
    private static final long MAX_VALUES = 250_000_000;

    /** The minimum length of a row or column that is tested for being an index; a shorter one could match by chance. */
    private static final int MIN_INDEX_LENGTH = 4;

    private MatrixReader() {}

    /** Reads at least one row of finite values. All rows have the same length. */
    public static float[][] read(Path file) {
        return read(file, false);
    }

    /** Reads a matrix whose missing values become NaN. In a table they are written as empty cells, NaN or NA. */
    public static float[][] readWithMissingValues(Path file) {
        return readWithMissingValues(file, 0);
    }

    /**
     * Reads a matrix with missing values. A table's last column is dropped if it is all missing, as the effect of a
     * trailing separator, unless the column count equals {@code expectedColumns}.
     */
    public static float[][] readWithMissingValues(Path file, int expectedColumns) {
        float[][] rows = read(file, true);
        int lastColumn = rows[0].length - 1;
        boolean hasTrailingSeparator = lastColumn > 0
                && lastColumn + 1 != expectedColumns
                && !NpyHeader.isNpyFile(file)
                && Arrays.stream(rows).allMatch(row -> Float.isNaN(row[lastColumn]));
        return hasTrailingSeparator
                ? Arrays.stream(rows).map(row -> Arrays.copyOf(row, lastColumn)).toArray(float[][]::new)
                : rows;
    }

    private static float[][] read(Path file, boolean allowMissing) {
        boolean isNpy = NpyHeader.isNpyFile(file);
        if (!isNpy && FileNames.getExtension(file).matches("npy|npz")) {
            throw new BadInputException(file + " is not a single NumPy array. Write it with numpy.save.");
        }
        float[][] rows = isNpy
                ? Npy.read(file)
                : readTable(file, allowMissing ? Table.openWithMissingValues(file) : Table.open(file));
        for (int row = 0; row < rows.length; row++) {
            for (int column = 0; column < rows[row].length; column++) {
                if (allowMissing ? Float.isInfinite(rows[row][column]) : !Float.isFinite(rows[row][column])) {
                    throw new BadInputException(file + " holds " + rows[row][column] + " in row " + row + ", column "
                            + column + " (from 0). Values must be finite as float32: remove that row, or rescale.");
                }
            }
        }
        return rows;
    }

    static void checkSize(Path file, long rows, long columns) {
        if (rows == 0 || columns == 0) {
            throw new BadInputException(file + " holds no values. It needs a row for each data point.");
        } else if ((double) rows * columns > MAX_VALUES) {
            throw new BadInputException(
                    file + " holds more than the limit of " + MAX_VALUES + " values. Give a sample of its rows.");
        }
    }

    private static float[][] readTable(Path file, Table table) {
        List<float[]> rows = new ArrayList<>();
        table.forEach(row -> {
            checkSize(file, rows.size() + 1L, table.getColumnCount());
            float[] values = new float[table.getColumnCount()];
            for (int column = 0; column < values.length; column++) {
                values[column] = row.isMissing(column) ? Float.NaN : (float) row.getNumber(column);
            }
            rows.add(values);
        });
        checkSize(file, rows.size(), table.getColumnCount());
        int cornerOffset = Float.isNaN(rows.get(0)[0]) ? 1 : 0;
        if (isIndexSequence(table.getColumnCount() - cornerOffset, column -> rows.get(0)[column + cornerOffset])
                || isIndexSequence(rows.size() - cornerOffset, row -> rows.get(row + cornerOffset)[0])) {
            throw new BadInputException(file + ": its first row or column counts upwards, like a header or an index."
                    + " Remove it (in pandas, header=False, index=False), or save the data as .npy.");
        }
        return rows.toArray(float[][]::new);
    }

    private static boolean isIndexSequence(int count, IntToDoubleFunction value) {
        double first = count >= MIN_INDEX_LENGTH ? value.applyAsDouble(0) : Double.NaN;
        return (first == 0 || first == 1)
                && IntStream.range(0, count).allMatch(i -> value.applyAsDouble(i) == first + i);
    }
}
