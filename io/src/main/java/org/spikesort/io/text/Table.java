package org.spikesort.io.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.spikesort.io.BadInputException;

/**
 * A user-supplied text table, whose rows are streamed. Cells are separated by commas, semicolons, tabs, vertical bars
 * or spaces. The file may have any line endings, empty rows, {@code #} comments, a title above the header, or no
 * header.
 */
public final class Table {
    private final Path file;
    private final TableFormat format;

    private Table(Path file, boolean allowMissing, List<String> names) {
        this.file = file;
        format = TableFormat.detect(file, allowMissing, names);
    }

    /**
     * Opens {@code file} and detects its format.
     *
     * @param names every column name that the caller knows. The header is the line that holds most of them. Names match
     *     case-insensitively by their letters and digits, so "Time (s)" matches {@code time_s}
     */
    public static Table open(Path file, String... names) {
        return new Table(file, false, List.of(names));
    }

    /** Opens {@code file}, given the accepted names of each of the {@code columns}. */
    public static Table open(Path file, List<String[]> columns) {
        return new Table(file, false, columns.stream().flatMap(Arrays::stream).toList());
    }

    /** Opens a numeric table with missing values. NaN, NA and the like become empty cells, and empty cells are kept. */
    public static Table openWithMissingValues(Path file) {
        return new Table(file, true, List.of());
    }

    /** Returns whether a line holds any of the known column names. */
    public boolean hasHeader() {
        return !format.header().isEmpty();
    }

    /** Returns the number of columns; 0 for an empty file. */
    public int getColumnCount() {
        return format.columnCount();
    }

    /** Returns the column index of the first of {@code names} that is in the header, or -1. */
    public int findColumn(String... names) {
        for (String name : names) {
            int column = format.header().indexOf(TableFormat.normaliseName(name));
            if (column != format.header().lastIndexOf(TableFormat.normaliseName(name))) {
                throw new BadInputException(file + " has two columns named " + name + ". Rename or remove one.");
            } else if (column >= 0) {
                return column;
            }
        }
        return -1;
    }

    /** Returns the index from {@link #findColumn}, or throws if the column is absent. */
    public int requireColumn(String... names) {
        int column = findColumn(names);
        if (column < 0) {
            throw new BadInputException(file + " has no column named " + names[0] + ". Add that name to its header.");
        }
        return column;
    }

    /** Passes each data row to {@code action}, in file order. */
    public void forEach(Consumer<Row> action) {
        long line = format.skippedLines();
        try (BufferedReader in = Text.open(file)) {
            for (int i = 0; i < format.skippedLines(); i++) {
                in.readLine();
            }
            for (CsvRecord record : format.dialect().readRecords(in)) {
                line = format.skippedLines() + record.getStartingLineNumber();
                List<String> cells = format.dialect().splitCells(record);
                if (!Dialect.isBlank(cells)) {
                    action.accept(checkRowWidth(new Row(line, cells)));
                }
            }
        } catch (CsvParseException e) {
            throw new BadInputException(
                    file + ": the row after line " + line + " has a stray or unclosed quote, or is longer"
                            + " than the limit of " + Dialect.MAX_ROW_CHARS + " characters. Correct it.",
                    e);
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    private Row checkRowWidth(Row row) {
        if (row.cells.size() > getColumnCount()
                && row.cells.stream().skip(getColumnCount()).anyMatch(cell -> !cell.isEmpty())) {
            throw row.createError("it has " + row.cells.size() + " cells, but the table has " + getColumnCount()
                    + " columns. If the numbers have decimal commas, separate the cells with semicolons.");
        }
        return row;
    }

    /** One data row. */
    public final class Row {
        private final long line;
        private final List<String> cells;

        private Row(long line, List<String> cells) {
            this.line = line;
            this.cells = cells;
        }

        /** Returns the stripped cell at {@code column}; empty if the row is shorter. */
        public String getText(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        /** Returns whether the table allows missing values and the cell at {@code column} is present but empty. */
        public boolean isMissing(int column) {
            return format.dialect().allowMissing()
                    && column < cells.size()
                    && cells.get(column).isEmpty();
        }

        /** Returns the cell at {@code column} as a finite number. */
        public double getNumber(int column) {
            try {
                return format.numberFormat().parse(getText(column));
            } catch (NumberFormatException e) {
                throw createError(Text.quote(getText(column)) + " in column " + (column + 1) + " " + e.getMessage());
            }
        }

        /** Returns the cell at {@code column} as an integer. */
        public long getLong(int column) {
            double value = getNumber(column);
            if (value != Math.rint(value) || Math.abs(value) > 0x1p53) {
                throw createError(
                        Text.quote(getText(column)) + " in column " + (column + 1) + " must be a whole number.");
            }
            return (long) value;
        }

        /** Returns an exception with {@code message}, prefixed by the file and this row's line number. */
        public BadInputException createError(String message) {
            return new BadInputException(file + ", line " + line + ": " + message);
        }
    }
}
