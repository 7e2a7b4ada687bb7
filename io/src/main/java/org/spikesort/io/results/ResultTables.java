package org.spikesort.io.results;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.spikesort.io.Motion;
import org.spikesort.io.Segment;
import org.spikesort.io.Sorting;
import org.spikesort.io.Spikes;
import org.spikesort.io.Timeline;
import org.spikesort.io.Unit;
import org.spikesort.io.UnitColumn;
import org.spikesort.io.text.CsvWriter;
import org.spikesort.io.text.Table;

/** Reads and writes the CSV files of a result directory. */
public final class ResultTables {
    private ResultTables() {}

    /** Writes {@code spikes} in time order. {@code idColumn} is the name of the first column. */
    static void writeSpikes(Spikes spikes, String idColumn, Timeline timeline, Path file) throws IOException {
        try (CsvWriter csv = openSpikeTable(Files.newOutputStream(file), idColumn)) {
            for (int i = 0; i < spikes.count(); i++) {
                long sample = spikes.samples()[i];
                writeSpike(
                        csv,
                        spikes.units()[i],
                        sample,
                        timeline.seconds(sample),
                        spikes.amplitudes()[i],
                        spikes.probabilities()[i]);
            }
        }
    }

    /**
     * Writes the header of a table in the format of {@code spikes.csv}. {@code idColumn} is the name of the first
     * column.
     */
    public static CsvWriter openSpikeTable(OutputStream out, String idColumn) throws IOException {
        return new CsvWriter(out, idColumn, "sample", "time_s", "amplitude", "probability");
    }

    /** Appends one spike to {@code csv}, a table from {@link #openSpikeTable}. */
    public static void writeSpike(
            CsvWriter csv, int unit, long sample, double seconds, float amplitude, float probability)
            throws IOException {
        csv.writeInteger(unit)
                .writeInteger(sample)
                .writeDecimal(seconds, 6)
                .writeDecimal(amplitude, 3)
                .writeDecimal(probability, 7)
                .endRow();
    }

    static void writeUnits(Sorting sorting, Path file) throws IOException {
        List<String> header = new ArrayList<>(List.of("unit", "label"));
        for (UnitColumn column : sorting.columns()) {
            header.add(column.name());
        }
        header.add(Unit.LABEL_REASON_COLUMN);
        try (CsvWriter csv = new CsvWriter(file, header.toArray(new String[0]))) {
            for (Unit unit : sorting.units()) {
                csv.writeInteger(unit.id()).writeText(unit.label());
                for (UnitColumn column : sorting.columns()) {
                    csv.writeDecimal(column.value().applyAsDouble(unit), column.decimals());
                }
                csv.writeText(unit.labelReason()).endRow();
            }
        }
    }

    static void writeMotion(List<Motion> motions, Timeline timeline, double rateHz, Path file) throws IOException {
        try (CsvWriter csv = new CsvWriter(file, "group", "time_s", "depth_um", "displacement_um")) {
            for (Motion motion : motions) {
                for (int t = 0; t < motion.timesS().length; t++) {
                    for (int d = 0; d < motion.depthsUm().length; d++) {
                        csv.writeInteger(motion.group())
                                .writeDecimal(timeline.seconds(Math.round(motion.timesS()[t] * rateHz)), 3)
                                .writeDecimal(motion.depthsUm()[d], 1)
                                .writeDecimal(motion.displacementsUm()[t][d], 2)
                                .endRow();
                    }
                }
            }
        }
    }

    /** Writes the source file, sample range and clock time of each of {@code segments}. */
    public static void writeSegments(List<Segment> segments, Timeline timeline, Path file) throws IOException {
        try (CsvWriter csv =
                new CsvWriter(file, "segment", "file", "first_sample", "samples", "time_s", "file_sample", "clock_s")) {
            for (int i = 0; i < segments.size(); i++) {
                Segment segment = segments.get(i);
                csv.writeInteger(i)
                        .writeText(segment.file())
                        .writeInteger(segment.start())
                        .writeInteger(segment.samples())
                        .writeDecimal(timeline.seconds(segment.start()), 6)
                        .writeInteger(segment.fileSample())
                        .writeDecimal(segment.clockSeconds(), 6)
                        .endRow();
            }
        }
    }

    /**
     * Reads a table in the format of {@code spikes.csv}, and sorts it by time. Amplitude and probability default to 1.
     */
    public static Spikes readSpikes(Path file) {
        Table table = Table.open(file, "unit", "sample", "time_s", "amplitude", "probability");
        int unit = table.requireColumn("unit");
        int sample = table.requireColumn("sample");
        int amplitude = table.findColumn("amplitude");
        int probability = table.findColumn("probability");
        List<Spikes.Row> rows = new ArrayList<>();
        table.forEach(row -> {
            long id = row.getLong(unit);
            long time = row.getLong(sample);
            if (id < 0 || id > Integer.MAX_VALUE || time < 0) {
                throw row.createError("unit is " + id + " and sample is " + time
                        + ", but both must be non-negative, and unit below 2^31.");
            }
            rows.add(new Spikes.Row(
                    (int) id, time, readOptionalValue(row, amplitude), readOptionalValue(row, probability)));
        });
        return Spikes.inTimeOrder(rows);
    }

    private static float readOptionalValue(Table.Row row, int column) {
        return column < 0 || row.getText(column).isEmpty() ? 1 : (float) row.getNumber(column);
    }
}
