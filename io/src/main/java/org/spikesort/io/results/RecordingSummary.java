package org.spikesort.io.results;

import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.MaskedSpan;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Span;
import org.spikesort.io.text.Json;

/** The recording metadata that {@code info} prints and {@code run.json} stores. */
public final class RecordingSummary {
    private RecordingSummary() {}

    /** Returns the metadata of {@code recording} as JSON values by key. Unknown values are null. */
    public static Map<String, @Nullable Object> of(Recording recording) {
        Origin origin = recording.origin();
        Probe probe = recording.probe();
        List<List<Double>> positions = new ArrayList<>();
        for (Probe.Contact contact : probe.contacts()) {
            positions.add(List.of(contact.xUm(), contact.yUm()));
        }
        OffsetDateTime start = origin.startTime();
        double clock = origin.segments().get(0).clockSeconds();
        Map<String, @Nullable Object> metadata = new LinkedHashMap<>();
        metadata.put("format", origin.format());
        metadata.put("files", origin.files());
        metadata.put("channels", recording.channels());
        metadata.put("rate_hz", recording.rateHz());
        metadata.put("samples", recording.samples());
        metadata.put("duration_s", recording.samples() / recording.rateHz());
        metadata.put(
                "uv_per_count",
                recording.uvPerCount().isPresent() ? recording.uvPerCount().getAsDouble() : null);
        metadata.put("start_time", start == null ? null : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(start));
        metadata.put("clock_start_s", Double.isNaN(clock) ? null : clock);
        metadata.put("segments", origin.segments().size());
        metadata.put("neural_channels", probe.channels());
        metadata.put("groups", List.copyOf(probe.channelsByGroup().values()));
        metadata.put("positions_um", probe.located() ? positions : null);
        metadata.put(
                "delays_samples",
                Arrays.stream(probe.channels())
                        .mapToDouble(recording::delaySamples)
                        .toArray());
        metadata.put("excluded", encodeSpans(recording.excluded()));
        metadata.put("notes", origin.notes());
        return metadata;
    }

    /** Encodes the {@code spans} of each group as JSON pairs of start and end sample. */
    public static Map<String, Object> encodeSpansByGroup(Map<Integer, List<Span>> spans) {
        Map<String, Object> encoded = new LinkedHashMap<>();
        new TreeMap<>(spans).forEach((group, groupSpans) -> encoded.put(group.toString(), encodeSpans(groupSpans)));
        return encoded;
    }

    /** Encodes the {@code spans} of each group as JSON objects with {@code start}, {@code end} and {@code reason}. */
    public static Map<String, Object> encodeMaskReasons(Map<Integer, List<MaskedSpan>> spans) {
        Map<String, Object> encoded = new LinkedHashMap<>();
        new TreeMap<>(spans)
                .forEach((group, groupSpans) -> encoded.put(
                        group.toString(),
                        groupSpans.stream()
                                .map(RecordingSummary::encodeMaskedSpan)
                                .toList()));
        return encoded;
    }

    private static Map<String, Object> encodeMaskedSpan(MaskedSpan span) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("start", span.start());
        entry.put("end", span.end());
        entry.put("reason", span.reason().toText());
        return entry;
    }

    /** Decodes spans from JSON {@code entries} with a reason each, and omits those whose reason is unknown. */
    public static List<MaskedSpan> decodeMaskedSpans(Json entries) {
        List<MaskedSpan> spans = new ArrayList<>();
        for (Json entry : entries.asList()) {
            for (MaskedSpan.Reason reason : MaskedSpan.Reason.values()) {
                if (reason.toText().equals(entry.get("reason").asText())) {
                    spans.add(new MaskedSpan(
                            (long) entry.get("start").asNumber(),
                            (long) entry.get("end").asNumber(),
                            reason));
                }
            }
        }
        return spans;
    }

    /** Decodes spans from JSON {@code pairs} of start and end sample. */
    public static List<Span> decodeSpans(Json pairs) {
        return pairs.asList().stream()
                .map(Json::asList)
                .filter(pair -> pair.size() == 2)
                .map(pair -> new Span(
                        (long) pair.get(0).asNumber(), (long) pair.get(1).asNumber()))
                .toList();
    }

    /** Encodes {@code spans} as JSON pairs of start and end sample. */
    private static List<List<Long>> encodeSpans(List<Span> spans) {
        List<List<Long>> pairs = new ArrayList<>();
        for (Span span : spans) {
            pairs.add(List.of(span.start(), span.end()));
        }
        return pairs;
    }
}
