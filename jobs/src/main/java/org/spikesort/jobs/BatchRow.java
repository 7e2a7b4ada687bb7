package org.spikesort.jobs;

import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.results.RunFile;
import org.spikesort.io.text.CsvWriter;
import org.spikesort.io.text.Table;

/**
 * The outcome for one recording of a {@link Batch}.
 *
 * @param folder the output directory
 * @param figures the metrics that {@link #FIGURES} names; empty if there is no result
 * @param error the error message; empty if there is a result
 */
public record BatchRow(String recording, Status status, String folder, List<Long> figures, String error)
        implements Serializable {
    /** The column names of the metrics. */
    public static final List<String> FIGURES = List.of("units", "good_units", "spikes", "duration_s", "sorting_s");

    private static final String[] HEADER = Stream.of(
                    List.of("recording", "status"), FIGURES, List.of("folder", "error"))
            .flatMap(List::stream)
            .toArray(String[]::new);

    /** The status of a recording. {@code REFUSED} means invalid input, and {@code FAILED} any other error. */
    public enum Status {
        SORTED,
        SKIPPED,
        REFUSED,
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static BatchRow readFromResult(String recording, Status status, Path directory) {
        RunFile run = RunFile.read(directory);
        Table units = Table.open(directory.resolve("units.csv"), "unit", "label");
        int labelColumn = units.requireColumn("label");
        List<String> labels = new ArrayList<>();
        units.forEach(row -> labels.add(row.getText(labelColumn)));
        List<Long> metrics = List.of(
                (long) labels.size(),
                labels.stream().filter("good"::equals).count(),
                Math.round(run.get("spikes").asNumber()),
                Math.round(run.getSampleCount() / run.getRateHz()),
                Math.round(run.getTotalSeconds()));
        return new BatchRow(recording, status, directory.toString(), metrics, "");
    }

    /** Throws a {@link BadInputException} if {@code file} exists and is not a batch table. */
    public static void checkTable(Path file) {
        byte[] header = String.join(",", HEADER).getBytes(StandardCharsets.UTF_8);
        try (var in = Files.exists(file) ? Files.newInputStream(file) : null) {
            if (in != null && !Arrays.equals(in.readNBytes(header.length), header)) {
                throw new BadInputException(file + " exists and is no table of a batch. Name another with --table.");
            }
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    /** Writes {@code rows} as CSV, replacing an earlier table. */
    public static void writeTable(List<BatchRow> rows, Path file) {
        checkTable(file);
        AtomicOutput.write(file, path -> {
            try (CsvWriter csv = new CsvWriter(path, HEADER)) {
                for (BatchRow row : rows) {
                    csv.writeText(row.recording).writeText(row.status.toString());
                    for (int i = 0; i < FIGURES.size(); i++) {
                        csv.writeDecimal(
                                row.figures.isEmpty()
                                        ? Double.NaN
                                        : row.figures.get(i).doubleValue(),
                                0);
                    }
                    csv.writeText(row.folder).writeText(row.error).endRow();
                }
            }
        });
    }
}
