package org.spikesort.cli.console;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Formats values and tables for a terminal. */
public final class TablePrinter {
    private TablePrinter() {}

    /** Prints a header line and the {@code columns} of each row, aligned. */
    public static void printTable(PrintWriter out, List<String> columns, List<Map<String, @Nullable Object>> rows) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(columns.stream().map(name -> name.replace('_', ' ')).toList());
        rows.forEach(row -> lines.add(
                columns.stream().map(name -> formatValue(row.get(name))).toList()));
        StringBuilder format = new StringBuilder();
        for (int i = 0; i < columns.size(); i++) {
            int column = i;
            int width = lines.stream()
                    .mapToInt(line -> line.get(column).length())
                    .max()
                    .orElseThrow();
            format.append(i == 0 ? "%-" : "  %").append(width).append('s');
        }
        lines.forEach(line -> out.println(String.format(format.toString(), line.toArray())));
    }

    /** Formats null as a dash and a double with three decimals, and replaces control characters by '?'. */
    public static String formatValue(@Nullable Object value) {
        if (value instanceof Double number) {
            return String.format(Locale.ROOT, "%.3f", number);
        }
        return value == null ? "-" : value.toString().replaceAll("\\p{Cntrl}", "?");
    }
}
