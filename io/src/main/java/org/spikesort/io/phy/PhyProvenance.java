package org.spikesort.io.phy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.MaskedSpan;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.Segment;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Unit;
import org.spikesort.io.UnitColumn;
import org.spikesort.io.results.RecordingSummary;
import org.spikesort.io.source.Samples;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.CsvWriter;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.Table;
import org.spikesort.io.text.Text;

/**
 * The sidecar files that spikesort adds to a phy directory, so that an export needs neither the result directory nor
 * the recording.
 */
final class PhyProvenance {
    private static final String FILE = "spikesort.json";
    private static final int VERSION = 1;

    /** The file of quality metrics, which phy displays as additional columns. */
    private static final String METRICS_FILE = "cluster_quality.csv";

    private final Path directory;
    private final Json saved;
    private final Json input;

    PhyProvenance(Path directory) {
        this.directory = directory;
        saved = Json.read(directory.resolve(FILE));
        input = saved.get("input");
        if (saved.get("format_version").asInt() != VERSION) {
            throw new BadInputException(
                    directory + " was written by another version of spikesort. Export it with that one.");
        }
    }

    static boolean existsIn(Path directory) {
        return Files.exists(directory.resolve(FILE));
    }

    static void write(Sorting sorting, Path directory) throws IOException {
        List<Map<String, @Nullable Object>> segments = new ArrayList<>();
        for (Segment segment : sorting.recording().origin().segments()) {
            Map<String, @Nullable Object> entry = new LinkedHashMap<>();
            entry.put("file", segment.file());
            entry.put("samples", segment.samples());
            entry.put("file_sample", segment.fileSample());
            entry.put("clock_s", Double.isNaN(segment.clockSeconds()) ? null : segment.clockSeconds());
            segments.add(entry);
        }
        Map<String, Object> saved = new LinkedHashMap<>();
        saved.put("format_version", VERSION);
        saved.put("input", RecordingSummary.of(sorting.recording()));
        saved.put("segments", segments);
        saved.put("masked", RecordingSummary.encodeSpansByGroup(sorting.masked()));
        saved.put("mask_reasons", RecordingSummary.encodeMaskReasons(sorting.maskReasons()));
        Files.writeString(directory.resolve(FILE), Json.write(saved) + "\n");

        List<UnitColumn> columns = new ArrayList<>(sorting.columns());
        columns.removeAll(UnitColumn.BASIC);
        List<String> header = new ArrayList<>(List.of("cluster_id"));
        columns.forEach(column -> header.add(column.name()));
        header.add(Unit.LABEL_REASON_COLUMN);
        try (CsvWriter csv = new CsvWriter(directory.resolve(METRICS_FILE), header.toArray(new String[0]))) {
            for (Unit unit : sorting.units()) {
                csv.writeInteger(unit.id());
                for (UnitColumn column : columns) {
                    csv.writeDecimal(column.value().applyAsDouble(unit), column.decimals());
                }
                csv.writeText(unit.labelReason()).endRow();
            }
        }
    }

    long getSampleCount() {
        return (long) input.get("samples").asNumber();
    }

    /**
     * Restores the saved recording description, with the samples of {@code source} and the channels of
     * {@code sortedProbe}.
     */
    StoredRecording restoreRecording(Samples source, double rateHz, Probe sortedProbe) {
        List<Segment> segments = new ArrayList<>();
        long start = 0;
        for (Json segment : saved.get("segments").asList()) {
            long samples = (long) segment.get("samples").asNumber();
            long fileSample = (long) segment.get("file_sample").asNumber();
            segments.add(new Segment(
                    segment.get("file").asText(), start, samples, fileSample, getNumberOrNaN(segment.get("clock_s"))));
            start += samples;
        }
        if (segments.isEmpty() || start != getSampleCount()) {
            throw BadInputException.broken(
                    directory.resolve(FILE),
                    "its " + segments.size() + " segments have " + start + " samples in total, expected "
                            + getSampleCount());
        }
        List<String> files =
                input.get("files").asList().stream().map(Json::asText).toList();
        Origin origin = new Origin(input.get("format").asText(), files, parseStartTime(), segments, List.of());
        return new StoredRecording(
                        source,
                        rateHz,
                        getNumberOrNaN(input.get("uv_per_count")),
                        restorePositions(sortedProbe),
                        origin)
                .withExcluded(getExcludedSpans());
    }

    List<Span> getExcludedSpans() {
        return RecordingSummary.decodeSpans(input.get("excluded"));
    }

    /** Returns {@code sortedProbe} with the saved positions, since those written for phy may be synthetic. */
    private Probe restorePositions(Probe sortedProbe) {
        boolean located = input.get("positions_um").isPresent();
        List<Json> channels = input.get("neural_channels").asList();
        List<Json> positions = located ? input.get("positions_um").asList() : List.of();
        Map<Integer, List<Json>> positionsByChannel = new HashMap<>();
        for (int i = 0; i < Math.min(channels.size(), positions.size()); i++) {
            positionsByChannel.put(channels.get(i).asInt(), positions.get(i).asList());
        }
        List<Probe.Contact> contacts = new ArrayList<>();
        for (Probe.Contact contact : sortedProbe.contacts()) {
            List<Json> position = positionsByChannel.getOrDefault(contact.channel(), List.of());
            boolean hasPosition = position.size() == 2;
            contacts.add(new Probe.Contact(
                    contact.channel(),
                    contact.group(),
                    hasPosition ? position.get(0).asNumber() : 0,
                    hasPosition ? position.get(1).asNumber() : 0));
        }
        return new Probe(contacts, located);
    }

    private @Nullable OffsetDateTime parseStartTime() {
        Json time = input.get("start_time");
        try {
            return time.isPresent() ? OffsetDateTime.parse(time.asText()) : null;
        } catch (DateTimeParseException e) {
            throw BadInputException.broken(
                    directory.resolve(FILE),
                    "start_time " + Text.quote(time.asText()) + " is not an ISO 8601 date and time");
        }
    }

    private static double getNumberOrNaN(Json value) {
        return value.isPresent() ? value.asNumber() : Double.NaN;
    }

    Map<Integer, List<Span>> getMaskedSpans() {
        Map<Integer, List<Span>> masked = new HashMap<>();
        saved.get("masked")
                .asMap()
                .forEach((group, spans) -> masked.put(
                        Json.of(directory.resolve(FILE), group).asInt(), RecordingSummary.decodeSpans(spans)));
        return masked;
    }

    Map<Integer, List<MaskedSpan>> getMaskReasons() {
        Map<Integer, List<MaskedSpan>> spansByGroup = new HashMap<>();
        Json encoded = saved.get("mask_reasons");
        if (encoded.isPresent()) {
            encoded.asMap()
                    .forEach((group, spans) -> spansByGroup.put(
                            Json.of(directory.resolve(FILE), group).asInt(),
                            RecordingSummary.decodeMaskedSpans(spans)));
        }
        return spansByGroup;
    }

    /** Reads the metrics in {@code columns} by unit ID, as they were before curation. */
    Map<Integer, Map<String, Double>> readMetrics(List<UnitColumn> columns) {
        Map<Integer, Map<String, Double>> metrics = new HashMap<>();
        if (Files.exists(directory.resolve(METRICS_FILE))) {
            Table table = Table.open(directory.resolve(METRICS_FILE), "cluster_id");
            int id = table.requireColumn("cluster_id");
            table.forEach(row -> {
                Map<String, Double> unitMetrics = new HashMap<>();
                for (UnitColumn column : columns) {
                    int columnIndex = table.findColumn(column.name());
                    if (columnIndex >= 0 && !row.getText(columnIndex).isEmpty()) {
                        unitMetrics.put(column.name(), row.getNumber(columnIndex));
                    }
                }
                metrics.put((int) row.getLong(id), unitMetrics);
            });
        }
        return metrics;
    }

    /** Reads the label reasons by unit ID, as they were before curation; empty if the column is absent. */
    Map<Integer, String> readLabelReasons() {
        Map<Integer, String> reasons = new HashMap<>();
        if (Files.exists(directory.resolve(METRICS_FILE))) {
            Table table = Table.open(directory.resolve(METRICS_FILE), "cluster_id");
            int idColumn = table.requireColumn("cluster_id");
            int reasonColumn = table.findColumn(Unit.LABEL_REASON_COLUMN);
            if (reasonColumn >= 0) {
                table.forEach(row -> reasons.put((int) row.getLong(idColumn), row.getText(reasonColumn)));
            }
        }
        return reasons;
    }
}
