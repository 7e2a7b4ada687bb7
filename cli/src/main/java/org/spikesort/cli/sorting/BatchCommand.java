package org.spikesort.cli.sorting;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.cli.console.TablePrinter;
import org.spikesort.cli.options.OutputOptions;
import org.spikesort.cli.options.RecordingOptions;
import org.spikesort.cli.options.SortOptions;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.FileNames;
import org.spikesort.jobs.Batch;
import org.spikesort.jobs.BatchRow;
import org.spikesort.jobs.SortJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort batch}. */
@Command(
        description = "Sort many recordings separately. Skips finished ones, and continues after a failure.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class BatchCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "RECORDING", description = "A file or directory for each recording.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--list", paramLabel = "FILE", description = "More recordings: a path on each line.")
    @Nullable
    Path listFile;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The directory for all results. Default: each goes beside its recording.")
    @Nullable
    Path out;

    @Option(names = "--table", paramLabel = "FILE", description = "The summary as CSV. Default: batch.csv in --out.")
    @Nullable
    Path tableFile;

    @Mixin
    OutputOptions outputOptions;

    @Mixin
    RecordingOptions recordingOptions;

    @Mixin
    SortOptions sortOptions;

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        List<Path> recordings = new ArrayList<>(paths);
        recordings.addAll(listFile == null ? List.of() : FileNames.readPathList(listFile));
        if (recordings.isEmpty()) {
            throw new BadInputException("There is no recording to sort. Name some, or give --list FILE.");
        }
        Path csv = tableFile == null && out != null ? out.resolve("batch.csv") : tableFile;
        if (csv != null) {
            BatchRow.checkTable(csv);
        }
        Batch batch = new Batch(
                new SortJob(sortOptions.createSettings(recordingOptions), outputOptions.createResultWriter(err)));
        List<BatchRow> rows;
        try (ConsoleProgress progress = new ConsoleProgress(err)) {
            rows = batch.run(
                    recordings, recordingOptions.toReadOptions(), out, sortOptions.createRunner(), progress, row -> {
                        ConsoleProgress.clear(err);
                        err.println(TablePrinter.formatValue(row.status() + " " + row.recording() + " " + row.error())
                                .strip());
                    });
        }
        printResults(rows, spec.commandLine().getOut());
        if (csv != null) {
            BatchRow.writeTable(rows, csv);
        }
        List<BatchRow.Status> statuses = rows.stream().map(BatchRow::status).toList();
        return statuses.contains(BatchRow.Status.FAILED) ? 1 : statuses.contains(BatchRow.Status.REFUSED) ? 2 : 0;
    }

    private static void printResults(List<BatchRow> rows, PrintWriter out) {
        List<Map<String, @Nullable Object>> lines = new ArrayList<>();
        for (BatchRow row : rows) {
            Map<String, @Nullable Object> line = new HashMap<>();
            Path path = Path.of(row.recording());
            Path workingDirectory = Path.of("").toAbsolutePath();
            line.put("recording", path.startsWith(workingDirectory) ? workingDirectory.relativize(path) : path);
            line.put("status", row.status());
            for (int i = 0; i < row.figures().size(); i++) {
                line.put(BatchRow.FIGURES.get(i), row.figures().get(i));
            }
            lines.add(line);
        }
        List<String> columns = new ArrayList<>(List.of("recording", "status"));
        columns.addAll(BatchRow.FIGURES);
        TablePrinter.printTable(out, columns, lines);
        for (BatchRow row : rows) {
            if (!row.error().isEmpty()) {
                out.println(TablePrinter.formatValue(row.recording() + " was not sorted: " + row.error()));
            }
        }
    }
}
