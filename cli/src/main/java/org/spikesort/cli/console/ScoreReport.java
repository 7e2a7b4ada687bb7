package org.spikesort.cli.console;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.text.Json;
import org.spikesort.validation.intracellular.PairedScore;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Tally;

/**
 * The metrics of a comparison with ground truth, printed as a table or as JSON. An undefined metric is null.
 *
 * @param cellMetrics the metrics of each ground-truth cell
 * @param overallMetrics the metrics of the whole sorting
 */
public record ScoreReport(
        List<Map<String, @Nullable Object>> cellMetrics, Map<String, @Nullable Object> overallMetrics) {
    private static final List<String> METRIC_NAMES = List.of("true_spikes", "accuracy", "precision", "recall");

    public static ScoreReport of(Score score) {
        Map<String, @Nullable Object> overallMetrics = new LinkedHashMap<>();
        overallMetrics.put("mean_accuracy", score.accuracy());
        overallMetrics.put("units", score.units());
        overallMetrics.put("spurious_units", score.unmatchedUnits());
        putCounts(overallMetrics, "colliding_", score.colliding());
        return createWithCellMetrics(score, overallMetrics);
    }

    public static ScoreReport of(PairedScore paired) {
        Map<String, @Nullable Object> overallMetrics = new LinkedHashMap<>();
        overallMetrics.put("ic_channel", paired.channel());
        overallMetrics.put("lag_ms", paired.lagMs());
        overallMetrics.put("units", paired.score().units());
        putCounts(overallMetrics, "colliding_", paired.cell().colliding());
        return createWithCellMetrics(paired.score(), overallMetrics);
    }

    private static ScoreReport createWithCellMetrics(Score score, Map<String, @Nullable Object> overallMetrics) {
        putCounts(overallMetrics, "bursting_", score.bursting());
        overallMetrics.put("calibration_error", toNullable(score.calibration().error()));
        overallMetrics.put("auc", toNullable(score.calibration().auc()));
        List<Map<String, @Nullable Object>> cellMetrics = new ArrayList<>();
        for (Score.Cell cell : score.cells()) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            row.put("cell", cell.name());
            row.put("unit", cell.unit().isPresent() ? cell.unit().getAsInt() : null);
            putCounts(row, "", cell.all());
            row.put("hits", cell.all().hits());
            row.put("false_spikes", cell.all().falseSpikes());
            putCounts(row, "colliding_", cell.colliding());
            putCounts(row, "bursting_", cell.bursting());
            cellMetrics.add(row);
        }
        return new ScoreReport(cellMetrics, overallMetrics);
    }

    private static void putCounts(Map<String, @Nullable Object> values, String prefix, Tally counts) {
        boolean hasTrueSpikes = counts.trueSpikes() > 0;
        values.put(prefix + "true_spikes", counts.trueSpikes());
        values.put(prefix + "accuracy", hasTrueSpikes ? counts.accuracy() : null);
        values.put(prefix + "precision", hasTrueSpikes ? counts.precision() : null);
        values.put(prefix + "recall", hasTrueSpikes ? counts.recall() : null);
    }

    private static @Nullable Double toNullable(OptionalDouble value) {
        return value.isPresent() ? value.getAsDouble() : null;
    }

    public void print(PrintWriter out, boolean json) {
        if (json) {
            Map<String, @Nullable Object> document = new LinkedHashMap<>();
            document.put("cells", cellMetrics);
            document.putAll(overallMetrics);
            out.println(Json.write(document));
            return;
        }
        List<Map<String, @Nullable Object>> rows = new ArrayList<>(cellMetrics);
        Map<String, @Nullable Object> remainingMetrics = new LinkedHashMap<>(overallMetrics);
        for (String kind : List.of("colliding", "bursting")) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>(Map.of("cell", "all " + kind, "unit", ""));
            METRIC_NAMES.forEach(metric -> row.put(metric, remainingMetrics.remove(kind + "_" + metric)));
            rows.add(row);
        }
        TablePrinter.printTable(
                out,
                Stream.concat(Stream.of("cell", "unit"), METRIC_NAMES.stream()).toList(),
                rows);
        out.println();
        remainingMetrics.forEach(
                (name, value) -> out.printf("%-19s%s%n", name.replace('_', ' '), TablePrinter.formatValue(value)));
    }
}
