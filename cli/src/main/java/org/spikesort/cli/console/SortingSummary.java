package org.spikesort.cli.console;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.List;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Unit;

/** Prints the notes, unit table and spike count of a sorting at the end of a command. */
public final class SortingSummary {
    private static final int MAX_ROWS = 20;

    private SortingSummary() {}

    public static void print(Sorting sorting, Path directory, PrintWriter out) {
        print(sorting, out);
        out.println("Results are in " + directory);
    }

    public static void print(Sorting sorting, PrintWriter out) {
        for (String note : sorting.allNotes()) {
            out.println("Note: " + note);
        }
        List<Unit> units = sorting.units();
        if (!units.isEmpty()) {
            out.println(formatRow("unit", "label", "group", "channel", "spikes", "rate Hz", "SNR", "ISI<1.5ms")
                    + "  reason");
        }
        int goodUnitCount = 0;
        int noiseUnitCount = 0;
        for (Unit unit : units) {
            goodUnitCount += unit.label().equals("good") ? 1 : 0;
            noiseUnitCount += unit.label().equals("noise") ? 1 : 0;
            if (unit.id() < MAX_ROWS) {
                out.println(formatRow(
                                unit.id(),
                                unit.label(),
                                unit.group(),
                                unit.peakChannel(),
                                unit.spikes(),
                                formatDecimal(unit.rateHz(), 2),
                                formatDecimal(unit.snr(), 1),
                                formatDecimal(100 * unit.measure("refractory_violations"), 2) + "%")
                        + (unit.labelReason().isEmpty() ? "" : "  " + unit.labelReason()));
            }
        }
        if (units.size() > MAX_ROWS) {
            out.println("... and " + (units.size() - MAX_ROWS) + " more in units.csv");
        }
        Recording recording = sorting.recording();
        out.println(units.size() + (units.size() == 1 ? " unit (" : " units (") + goodUnitCount + " good"
                + (noiseUnitCount == 0 ? "" : ", " + noiseUnitCount + " noise") + ") and "
                + sorting.spikes().count() + " spikes in " + formatDecimal(recording.samples() / recording.rateHz(), 1)
                + " s of recording.");
    }

    private static String formatRow(Object... cells) {
        StringBuilder row = new StringBuilder();
        for (Object cell : cells) {
            String text = cell.toString();
            row.append(" ".repeat(Math.max(1, (row.length() == 0 ? 5 : 10) - text.length())))
                    .append(text);
        }
        return row.toString();
    }

    private static String formatDecimal(double value, int decimals) {
        return Double.isFinite(value)
                ? new BigDecimal(value)
                        .setScale(decimals, RoundingMode.HALF_EVEN)
                        .toPlainString()
                : "-";
    }
}
