package org.spikesort.io.text;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The rules that split a table's rows into cells.
 *
 * @param separator the cell separator; a space means any sequence of spaces and tabs
 * @param allowMissing whether values may be missing. If so, NaN, NA and the like become empty cells, and trailing empty
 *     cells are kept
 */
record Dialect(char separator, boolean allowMissing) {
    /** The maximum number of characters in a row. */
    static final int MAX_ROW_CHARS = 1 << 19;

    private static final Pattern SPREADSHEET_ERROR = Pattern.compile("#N/A|#NV|#[A-Z/0]+[!?]");
    private static final Pattern MISSING = Pattern.compile("(?i)[-+]?nan|#?n/?a|null|none");

    /** Distinguishes a quoted empty cell from the empty field between two spaces. */
    private static final FieldModifier QUOTED_EMPTY = new FieldModifier() {
        @Override
        public String modify(long line, int index, boolean quoted, String field) {
            return quoted && field.isEmpty() ? " " : field;
        }
    };

    /** Returns a reader of the records in {@code text}. */
    CsvReader<CsvRecord> readRecords(Reader text) {
        return createReaderBuilder().commentStrategy(CommentStrategy.READ).build(createRecordHandler(), text);
    }

    /**
     * Returns the stripped cells of {@code record}. A comment is split too, since it may be a row that starts with
     * #N/A.
     */
    List<String> splitCells(CsvRecord record) {
        if (record.isComment()) {
            return splitCells("#" + record.getField(0));
        }
        List<String> cells = new ArrayList<>(record.getFieldCount());
        for (int i = 0; i < record.getFieldCount(); i++) {
            String field = record.getField(i);
            if (separator == ' ') {
                Arrays.stream(field.split("\t", 0))
                        .filter(cell -> !cell.isEmpty())
                        .map(String::strip)
                        .forEach(cells::add);
            } else {
                cells.add(field.strip());
            }
        }
        if (allowMissing && cells.stream().anyMatch(cell -> !cell.isEmpty())) {
            cells.replaceAll(cell -> MISSING.matcher(cell).matches() ? "" : cell);
            return cells;
        }
        while (!cells.isEmpty() && cells.getLast().isEmpty()) {
            cells.removeLast();
        }
        return cells;
    }

    /**
     * Returns the cells of a {@code line} of at most {@link #MAX_ROW_CHARS} characters. The line may be prose with
     * unbalanced quotes.
     */
    List<String> splitCells(String line) {
        try {
            return line.isEmpty()
                    ? List.of()
                    : splitCells(createReaderBuilder().ofSingleCsvRecord(createRecordHandler(), line));
        } catch (CsvParseException e) {
            return line.contains("\"") ? splitCells(line.replace("\"", "")) : List.of(line);
        }
    }

    /** Returns whether {@code cells} are an empty row or a comment. */
    static boolean isBlank(List<String> cells) {
        return cells.isEmpty()
                || (cells.get(0).startsWith("#")
                        && !SPREADSHEET_ERROR.matcher(cells.get(0)).matches());
    }

    private CsvReader.CsvReaderBuilder createReaderBuilder() {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .trimWhitespacesAroundQuotes(!Character.isWhitespace(separator))
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(MAX_ROW_CHARS);
    }

    private static CsvRecordHandler createRecordHandler() {
        return CsvRecordHandler.of(limits -> limits.maxFields(MAX_ROW_CHARS)
                .maxFieldSize(MAX_ROW_CHARS)
                .maxRecordSize(MAX_ROW_CHARS)
                .fieldModifier(QUOTED_EMPTY));
    }
}
