package org.spikesort.io.text;

import java.util.List;
import java.util.regex.Pattern;

/** Detects from a table's cells whether a comma is its decimal mark or its thousands separator, and parses them. */
final class NumberFormatDetector {
    private static final Pattern ANY_NUMBER =
            Pattern.compile("[-+\u2212]?(?=[.,]?\\d)[\\d.,'\u00a0\u202f]+([eE][-+]?\\d+)?");
    private static final Pattern PLAIN_NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*+|\\.\\d+)([eE][-+]?\\d+)?");
    private static final Pattern COMMA_GROUPS = Pattern.compile("[-+]?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d*)?");
    private static final Pattern POINT_GROUPS = Pattern.compile("[-+]?[1-9]\\d{0,2}(\\.\\d{3})+(,\\d*)?");
    private static final Pattern SPACED_GROUPS = Pattern.compile("(?<=\\d)['\u00a0\u202f](?=\\d{3})");
    private static final int MAX_LENGTH = 64;

    private boolean decimalComma;
    private boolean decimalPoint;

    NumberFormatDetector(List<List<String>> rows) {
        for (List<String> row : rows) {
            for (String cell : row) {
                if (looksNumeric(cell)) {
                    decimalComma |= impliesDecimalMark(cell, ',', '.', COMMA_GROUPS, POINT_GROUPS);
                    decimalPoint |= impliesDecimalMark(cell, '.', ',', POINT_GROUPS, COMMA_GROUPS);
                }
            }
        }
    }

    /** Returns whether {@code cell} is valid only with {@code mark} as the decimal mark. */
    private static boolean impliesDecimalMark(
            String cell, char mark, char otherMark, Pattern markGroups, Pattern otherGroups) {
        return cell.indexOf(mark) >= 0
                ? !markGroups.matcher(cell).matches()
                : cell.indexOf(otherMark) != cell.lastIndexOf(otherMark)
                        && otherGroups.matcher(cell).matches();
    }

    static boolean looksNumeric(String cell) {
        return cell.length() <= MAX_LENGTH && ANY_NUMBER.matcher(cell).matches();
    }

    /** Parses {@code cell}. The message of a {@link NumberFormatException} completes a sentence about the cell. */
    double parse(String cell) {
        String text = isDigits(cell) ? cell : normaliseNumber(cell);
        double value = Double.parseDouble(text);
        if (!Double.isFinite(value)) {
            throw new NumberFormatException("is too large.");
        }
        return value;
    }

    /** Returns whether {@code cell} has only digits and at most one decimal point, which is the fast path. */
    private boolean isDigits(String cell) {
        int marks = decimalComma ? 1 : 0;
        int digits = 0;
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (c >= '0' && c <= '9') {
                digits++;
            } else if (c != '.' || ++marks > 1) {
                return false;
            }
        }
        return digits > 0;
    }

    private String normaliseNumber(String cell) {
        if (!looksNumeric(cell)) {
            throw new NumberFormatException("is not a number.");
        }
        String text = SPACED_GROUPS.matcher(cell.replace('\u2212', '-')).replaceAll("");
        if (decimalComma && !decimalPoint) {
            text = (POINT_GROUPS.matcher(text).matches() ? text.replace(".", "") : text).replace(',', '.');
        } else if (COMMA_GROUPS.matcher(text).matches()) {
            if (decimalComma || !decimalPoint) {
                throw new NumberFormatException("is ambiguous: its comma may mark decimals or thousands."
                        + " Write decimals with a point, and thousands with no mark.");
            }
            text = text.replace(",", "");
        }
        if (!PLAIN_NUMBER.matcher(text).matches()) {
            throw new NumberFormatException("is not a number as the table's other cells write one.");
        }
        return text;
    }
}
