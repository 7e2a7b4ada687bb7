package org.spikesort.validation.scoring;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.text.CsvWriter;
import org.spikesort.io.text.Table;

/**
 * A table of ground-truth spikes, one per row in any order: {@code sample} or {@code time_s}, {@code unit} if there are
 * several cells, and optionally {@code x_um} and {@code y_um}. A single column without a header is one cell's samples.
 */
public final class TruthFile {
    private static final String[] UNIT_COLUMNS = {
        "unit", "cell", "unit_id", "unit_index", "cluster", "cluster_id", "neuron"
    };
    private static final String[] SAMPLE_COLUMNS = {"sample", "samples", "sample_index", "frame"};
    private static final String[] SECONDS_COLUMNS = {"time_s", "seconds", "time_sec"};
    private static final String[] OTHER_COLUMNS = {"x_um", "y_um", "time"};
    /** Matches integer ids written as floats, such as 3.0 for unit 3. */
    private static final Pattern INTEGRAL_FLOAT = Pattern.compile("^(\\d+)[.,]0+$");

    private static final int MAX_CELLS = 20_000;

    private TruthFile() {}

    private record CellBuilder(LongStream.Builder samples, double xUm, double yUm) {}

    /** Reads {@code file} for a recording of {@code sampleCount} samples at {@code rateHz}. */
    public static GroundTruth read(Path file, double rateHz, long sampleCount) {
        Table table = Table.open(file, List.of(UNIT_COLUMNS, SAMPLE_COLUMNS, SECONDS_COLUMNS, OTHER_COLUMNS));
        int sampleColumn = !table.hasHeader() && table.getColumnCount() <= 1 ? 0 : table.findColumn(SAMPLE_COLUMNS);
        int secondsColumn = table.findColumn(SECONDS_COLUMNS);
        if (sampleColumn < 0 && secondsColumn < 0) {
            throw new BadInputException(file + " does not say which column holds the spikes' times, or in what unit."
                    + " Give it a header such as unit,sample or unit,time_s.");
        }
        int unitColumn = table.findColumn(UNIT_COLUMNS);
        int xColumn = table.findColumn("x_um");
        int yColumn = table.findColumn("y_um");
        if (unitColumn < 0
                && table.getColumnCount()
                        > IntStream.of(sampleColumn, secondsColumn, xColumn, yColumn)
                                .filter(column -> column >= 0)
                                .count()) {
            throw new BadInputException(file + " has no column named unit, but others that might tell cells apart."
                    + " Name that column unit, or keep only the times if they are all one cell's.");
        }
        Map<String, CellBuilder> cells = new HashMap<>();
        table.forEach(row -> {
            long time =
                    sampleColumn >= 0 ? row.getLong(sampleColumn) : Math.round(row.getNumber(secondsColumn) * rateHz);
            if (time < 0 || time >= sampleCount) {
                throw row.createError("sample " + time + " lies outside the recording, whose samples are 0 to "
                        + (sampleCount - 1) + ". Check that the truth is this recording's, and the unit of its times.");
            }
            String name = unitColumn < 0
                    ? "0"
                    : INTEGRAL_FLOAT.matcher(row.getText(unitColumn)).replaceFirst("$1");
            if (name.isEmpty() || name.equalsIgnoreCase("total")) {
                throw row.createError("the row names no cell. Give its unit, or remove it if it is no spike.");
            }
            cells.computeIfAbsent(
                            name,
                            key -> new CellBuilder(
                                    LongStream.builder(),
                                    xColumn < 0 ? 0 : row.getNumber(xColumn),
                                    yColumn < 0 ? 0 : row.getNumber(yColumn)))
                    .samples()
                    .add(time);
            if (cells.size() > MAX_CELLS) {
                throw row.createError(
                        "it names more than the limit of " + MAX_CELLS + " cells. Check the column names.");
            }
        });
        if (cells.isEmpty()) {
            throw new BadInputException(file + " holds no spikes, so there is nothing to score against.");
        }
        List<GroundTruth.Cell> truthCells = new ArrayList<>();
        cells.forEach((name, rows) -> truthCells.add(
                new GroundTruth.Cell(name, rows.samples().build().sorted().toArray(), rows.xUm(), rows.yUm())));
        truthCells.sort(
                Comparator.comparingInt((GroundTruth.Cell cell) -> cell.name().length())
                        .thenComparing(GroundTruth.Cell::name));
        return new GroundTruth(truthCells);
    }

    /** Writes the columns {@code unit,sample,x_um,y_um}, grouped by cell. */
    public static void write(GroundTruth truth, Path file) throws IOException {
        try (CsvWriter out = new CsvWriter(file, "unit", "sample", "x_um", "y_um")) {
            for (GroundTruth.Cell cell : truth.cells()) {
                for (long sample : cell.samples()) {
                    out.writeText(cell.name())
                            .writeInteger(sample)
                            .writeDecimal(cell.xUm(), 1)
                            .writeDecimal(cell.yUm(), 1)
                            .endRow();
                }
            }
        }
    }
}
