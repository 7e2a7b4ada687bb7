package org.spikesort.io.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BoundedReader;
import org.spikesort.io.BadInputException;

/**
 * The format of a table, as detected from its first lines.
 *
 * @param skippedLines the number of lines above the first data row
 * @param header the column names as normalised by {@link #normaliseName}; empty if there is no header
 */
record TableFormat(
        Dialect dialect, int skippedLines, List<String> header, int columnCount, NumberFormatDetector numberFormat) {
    private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',', ' ');
    private static final int SAMPLED_CHARACTERS = 1 << 16;

    /**
     * Detects the format of {@code file}. The separator is the one that gives a header with the most of {@code names}
     * or, without a header, the most numeric cells.
     */
    static TableFormat detect(Path file, boolean allowMissing, List<String> names) {
        List<String> lines = readFirstLines(file);
        Set<String> knownNames = names.stream().map(TableFormat::normaliseName).collect(Collectors.toSet());
        Dialect defaultDialect = new Dialect(',', allowMissing);
        TableFormat best =
                new TableFormat(defaultDialect, lines.size(), List.of(), 0, new NumberFormatDetector(List.of()));
        long bestScore = 0;
        for (char separator : SEPARATORS) {
            Dialect dialect = new Dialect(separator, allowMissing);
            List<List<String>> rows = lines.stream().map(dialect::splitCells).toList();
            int header = findHeaderLine(rows, knownNames);
            int first = header >= 0 ? header + 1 : findFirstNumericLine(rows, allowMissing);
            if (first < 0) {
                continue;
            }
            List<List<String>> values = rows.subList(first, rows.size());
            List<String> cells = rows.get(header >= 0 ? header : first);
            long score = header >= 0 ? countKnownNames(cells, knownNames) << 32 : 1 + countNumericCells(values);
            boolean usesSeparator = cells.size() > 1 || separator == '\t';
            if (score > bestScore && usesSeparator) {
                bestScore = score;
                List<String> keys = header >= 0
                        ? cells.stream().map(TableFormat::normaliseName).toList()
                        : List.of();
                best = new TableFormat(dialect, first, keys, cells.size(), new NumberFormatDetector(values));
            }
        }
        if (bestScore == 0 && !lines.stream().map(defaultDialect::splitCells).allMatch(Dialect::isBlank)) {
            throw new BadInputException(file + " is not a table that can be read: it has no row of numbers"
                    + (names.isEmpty() ? "." : ", and no header with any of " + String.join(", ", names) + "."));
        }
        return best;
    }

    private static List<String> readFirstLines(Path file) {
        try (BufferedReader in = new BufferedReader(new BoundedReader(Text.open(file), 2 * Dialect.MAX_ROW_CHARS))) {
            List<String> lines = new ArrayList<>();
            int characters = 0;
            for (String line; characters < SAMPLED_CHARACTERS && (line = in.readLine()) != null; ) {
                if (line.indexOf(0) >= 0 || line.length() >= Dialect.MAX_ROW_CHARS) {
                    throw new BadInputException(file + " is not a text table, or has a line longer than the limit of "
                            + Dialect.MAX_ROW_CHARS + " characters. Save it as CSV in UTF-8.");
                }
                lines.add(line);
                characters += line.length() + 1;
            }
            return lines;
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    /** Returns the letters and digits of {@code name} in lower case, with a micro sign as u. */
    static String normaliseName(String name) {
        StringBuilder key = new StringBuilder();
        for (char c : name.toLowerCase(Locale.ROOT).toCharArray()) {
            if (c == '\u00b5' || c == '\u03bc' || c == '\ufffd') {
                key.append('u');
            } else if (Character.isLetterOrDigit(c)) {
                key.append(c);
            }
        }
        return key.toString();
    }

    private static long countKnownNames(List<String> cells, Set<String> knownNames) {
        return cells.stream()
                .filter(cell -> knownNames.contains(normaliseName(cell)))
                .count();
    }

    /**
     * Returns the index of the last line above the data with the most {@code knownNames}; -1 if there is none, or if it
     * has so many other cells that it is a title.
     */
    private static int findHeaderLine(List<List<String>> rows, Set<String> knownNames) {
        int header = -1;
        long maxMatches = 1;
        for (int i = 0; i < rows.size(); i++) {
            List<String> cells = rows.get(i);
            long count = countKnownNames(cells, knownNames);
            if (count >= maxMatches) {
                header = i;
                maxMatches = count;
            } else if (count == 0 && isNumeric(cells)) {
                return header >= 0 && rows.get(header).size() > 2 * maxMatches + cells.size() ? -1 : header;
            }
        }
        return header;
    }

    private static boolean isNumeric(List<String> cells) {
        return !Dialect.isBlank(cells)
                && cells.stream().allMatch(cell -> cell.isEmpty() || NumberFormatDetector.looksNumeric(cell));
    }

    /**
     * Returns the index of the first numeric row, or -1. A malformed row of the same width above it takes precedence,
     * so that it is reported and not skipped as a title.
     */
    private static int findFirstNumericLine(List<List<String>> rows, boolean allowMissing) {
        int first = IntStream.range(0, rows.size())
                .filter(i -> isNumeric(rows.get(i)))
                .findFirst()
                .orElse(-1);
        for (int i = 0; i < first; i++) {
            List<String> cells = rows.get(i);
            long numericCount = cells.stream()
                    .filter(cell -> NumberFormatDetector.looksNumeric(cell) || cell.matches("(?i)nan|-?inf|n/?a"))
                    .count();
            long cellCount = cells.stream()
                    .filter(cell -> !allowMissing || !cell.isEmpty())
                    .count();
            if (!Dialect.isBlank(cells) && cells.size() == rows.get(first).size() && 2 * numericCount >= cellCount) {
                return i;
            }
        }
        return first;
    }

    private static long countNumericCells(List<List<String>> rows) {
        return rows.stream()
                .filter(TableFormat::isNumeric)
                .mapToLong(List::size)
                .sum();
    }
}
