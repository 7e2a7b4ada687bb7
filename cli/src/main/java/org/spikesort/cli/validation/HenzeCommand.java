package org.spikesort.cli.validation;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.cli.console.ScoreReport;
import org.spikesort.cli.console.TablePrinter;
import org.spikesort.cli.options.SortOptions;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.text.ChannelList;
import org.spikesort.io.text.Json;
import org.spikesort.sorter.Settings;
import org.spikesort.validation.intracellular.Henze;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort henze}. */
@Command(
        description = "Sort every recording of the CRCNS hc-1 data set, and score it against its intracellular trace.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class HenzeCommand implements Runnable {
    private static final List<String> COLUMNS = List.of(
            "recording", "wires", "ic_channel", "lag_ms", "units", "true_spikes", "accuracy", "precision", "recall");

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The directory of the unpacked archives. It is only read.")
    Path directory;

    @Option(names = "--json", description = "Print JSON, with more metrics.")
    boolean json;

    @Mixin
    SortOptions sortOptions;

    @Override
    public void run() {
        Settings settings = sortOptions.createSettings();
        Runner runner = sortOptions.createRunner();
        List<Path> files = Henze.recordings(directory);
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        DoubleSummaryStatistics accuracy = new DoubleSummaryStatistics();
        try (ConsoleProgress progress = new ConsoleProgress(spec.commandLine().getErr())) {
            for (Path file : files) {
                progress.update("Sorting and scoring", rows.size(), files.size());
                Map<String, @Nullable Object> row = new LinkedHashMap<>();
                row.put("recording", directory.relativize(file).toString());
                switch (Henze.score(file, settings, runner, Progress.NONE)) {
                    case Henze.Scored scored -> {
                        ScoreReport report = ScoreReport.of(scored.paired());
                        row.put("wires", ChannelList.format(scored.wires()));
                        row.putAll(report.overallMetrics());
                        row.putAll(report.cellMetrics().get(0));
                        accuracy.accept(scored.paired().cell().all().accuracy());
                    }
                    case Henze.Skipped skipped -> row.put("reason", skipped.reason());
                }
                rows.add(row);
            }
        }
        printResults(rows, accuracy);
    }

    private void printResults(List<Map<String, @Nullable Object>> rows, DoubleSummaryStatistics accuracy) {
        PrintWriter out = spec.commandLine().getOut();
        Double mean = accuracy.getCount() == 0 ? null : accuracy.getAverage();
        if (json) {
            Map<String, @Nullable Object> document = new LinkedHashMap<>();
            document.put("recordings", rows);
            document.put("scored", accuracy.getCount());
            document.put("mean_accuracy", mean);
            out.println(Json.write(document));
            return;
        }
        TablePrinter.printTable(out, COLUMNS, rows);
        out.println();
        for (Map<String, @Nullable Object> row : rows) {
            if (row.containsKey("reason")) {
                out.println(TablePrinter.formatValue(row.get("recording") + " was not scored: " + row.get("reason")));
            }
        }
        out.println("Scored " + accuracy.getCount() + " of " + rows.size() + " recordings"
                + (mean == null ? "." : ", with a mean accuracy of " + TablePrinter.formatValue(mean) + "."));
    }
}
