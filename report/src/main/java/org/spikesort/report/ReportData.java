package org.spikesort.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.MaskedSpan;
import org.spikesort.io.Motion;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.io.Spikes;
import org.spikesort.io.Timeline;
import org.spikesort.io.Unit;
import org.spikesort.io.UnitColumn;
import org.spikesort.io.Version;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.results.RecordingSummary;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Tally;
import org.spikesort.validation.simulation.Simulation;

/**
 * Builds the page's data as maps and lists for JSON. Times are in seconds on the {@link Timeline}, and waveforms in ADC
 * counts.
 */
final class ReportData {
    private static final int TIME_BINS = 60;
    private static final double LAG_BIN_MS = 0.5;
    private static final int LAG_BINS_PER_SIDE = 60;
    private static final int MAX_NEIGHBOURS = 3;
    private static final int MAX_LISTED_SPANS = 100;
    /** The maximum number of plotted spike amplitudes per unit; {@code MAX_AMPLITUDES} is that over all units. */
    private static final int MAX_AMPLITUDES_PER_UNIT = 1500;

    private static final int MAX_AMPLITUDES = 400_000;

    private final Sorting sorting;
    private final Recording recording;
    private final Timeline timeline;
    private final int lagBinSamples;
    /** The first sample of each time bin, followed by the end of the last bin. */
    private final long[] binEdges = new long[TIME_BINS + 1];

    private ReportData(Sorting sorting) {
        this.sorting = sorting;
        recording = sorting.recording();
        timeline = new Timeline(recording);
        lagBinSamples = (int) Math.max(1, Math.round(LAG_BIN_MS * recording.rateHz() / 1000));
        Arrays.setAll(binEdges, bin -> timeline.sample(timeline.seconds(recording.samples()) * bin / TIME_BINS));
    }

    static Map<String, @Nullable Object> build(Sorting sorting, @Nullable Score score) {
        return new ReportData(sorting).buildPage(score);
    }

    private Map<String, @Nullable Object> buildPage(@Nullable Score score) {
        Map<String, @Nullable Object> page = new LinkedHashMap<>();
        String file = recording.origin().segments().get(0).file();
        page.put(
                "name",
                file.isEmpty()
                        ? (recording instanceof Simulation ? "A simulated recording" : "A recording")
                        : FileNames.getName(Path.of(file)));
        page.put("version", Version.NUMBER);
        page.put("input", RecordingSummary.of(recording));
        page.put("seconds", timeline.seconds(recording.samples()));
        page.put("spikes", sorting.spikes().count());
        page.put("notes", sorting.allNotes());
        Map<String, Object> scalarSettings = new LinkedHashMap<>(sorting.settings());
        scalarSettings.remove("parameters");
        page.put("settings", scalarSettings);
        page.put("located", sorting.probe().located());
        page.put("lagBinMs", 1000 * lagBinSamples / recording.rateHz());
        page.put(
                "columns",
                sorting.columns().stream().map(ReportData::encodeColumn).toList());
        page.put("units", encodeUnits());
        page.put("groups", encodeGroups());
        page.put("motion", sorting.motion().stream().map(this::encodeMotion).toList());
        page.put("validation", score == null ? null : encodeScore(score));
        return page;
    }

    private static Map<String, Object> encodeColumn(UnitColumn column) {
        return Map.of("name", column.name(), "description", column.description(), "decimals", column.decimals());
    }

    private List<Map<String, Object>> encodeUnits() {
        int unitCount = sorting.units().size();
        UnitSpikeTimes[] trains = UnitSpikeTimes.splitByUnit(
                sorting.spikes(),
                unitCount,
                Math.min(MAX_AMPLITUDES_PER_UNIT, 1 + MAX_AMPLITUDES / Math.max(1, unitCount)));
        List<List<WaveformSimilarity>> nearest = WaveformSimilarity.findNearest(sorting.units(), MAX_NEIGHBOURS);
        List<Map<String, Object>> units = new ArrayList<>();
        for (Unit unit : sorting.units()) {
            UnitSpikeTimes train = trains[unit.id()];
            List<@Nullable Double> metrics = new ArrayList<>();
            for (UnitColumn column : sorting.columns()) {
                metrics.add(toFiniteOrNull(column.value().applyAsDouble(unit)));
            }
            List<Map<String, Object>> neighbours = new ArrayList<>();
            for (WaveformSimilarity other : nearest.get(unit.id())) {
                int[] pairCounts = train.computeCorrelogram(trains[other.unit()], lagBinSamples, LAG_BINS_PER_SIDE);
                neighbours.add(Map.of("unit", other.unit(), "cosine", other.cosine(), "correlogram", pairCounts));
            }
            Map<String, Object> entry = new LinkedHashMap<>();
            entry.put("id", unit.id());
            entry.put("label", unit.label());
            entry.put("labelReason", unit.labelReason());
            entry.put("group", unit.group());
            entry.put("peakChannel", unit.peakChannel());
            entry.put("measures", metrics);
            entry.put("channels", unit.channels());
            entry.put("waveform", QuantisedArray.of(unit.waveform()));
            entry.put("correlogram", train.computeCorrelogram(train, lagBinSamples, LAG_BINS_PER_SIDE));
            entry.put("neighbours", neighbours);
            putTimeCourse(train, entry);
            units.add(entry);
        }
        return units;
    }

    /** Adds to {@code unit} the spike count of each time bin, and the times and amplitudes of the plotted spikes. */
    private void putTimeCourse(UnitSpikeTimes train, Map<String, Object> unit) {
        int[] counts = new int[TIME_BINS];
        for (int bin = 0; bin < TIME_BINS; bin++) {
            counts[bin] = Spikes.firstFrom(train.samples(), binEdges[bin + 1])
                    - Spikes.firstFrom(train.samples(), binEdges[bin]);
        }
        float[] times = new float[train.plottedIndices().length];
        float[] amplitudes = new float[times.length];
        for (int i = 0; i < times.length; i++) {
            times[i] = (float) timeline.seconds(sorting.spikes().samples()[train.plottedIndices()[i]]);
            amplitudes[i] = sorting.spikes().amplitudes()[train.plottedIndices()[i]];
        }
        unit.put("counts", counts);
        unit.put("times", QuantisedArray.of(times));
        unit.put("amplitudes", QuantisedArray.of(amplitudes));
    }

    private List<Map<String, Object>> encodeGroups() {
        List<ChannelGroup> groups = ChannelGroup.of(recording, sorting.probe());
        List<Map<String, Object>> entries = new ArrayList<>();
        for (ChannelGroup defaultBandGroup : groups) {
            ChannelGroup group = defaultBandGroup.withPassBand(
                    getSetting("low_hz", defaultBandGroup.lowHz()), getSetting("high_hz", defaultBandGroup.highHz()));
            List<Span> masked = sorting.masked().getOrDefault(group.id(), List.of());
            List<Span> unsorted = sorting.unsorted(group.id());
            Map<String, Object> entry = new LinkedHashMap<>();
            entry.put("id", group.id());
            entry.put(
                    "contacts",
                    group.contacts().stream().map(ReportData::encodeContact).toList());
            entry.put("bandHz", List.of(group.lowHz(), group.highHz()));
            entry.put("masked", encodeSpans(masked));
            entry.put("maskedByReason", encodeSpansByReason(group.id(), masked));
            entry.put("excluded", encodeSpans(recording.excluded()));
            entry.put("sortedSeconds", computeSecondsByBin(Spans.complement(unsorted, recording.samples())));
            entry.put("excerpts", TraceSegments.extract(sorting, group, unsorted, timeline));
            entry.put("depths", DriftMapData.compute(sorting, group, timeline));
            entries.add(entry);
        }
        return entries;
    }

    private double getSetting(String name, double defaultValue) {
        return sorting.settings().get(name) instanceof Number number ? number.doubleValue() : defaultValue;
    }

    private static Map<String, Object> encodeContact(Probe.Contact contact) {
        return Map.of("channel", contact.channel(), "x", contact.xUm(), "y", contact.yUm());
    }

    /** Encodes the spans of {@code group} by their reason, or all of {@code masked} if the reasons are unknown. */
    private Map<String, Object> encodeSpansByReason(int group, List<Span> masked) {
        List<MaskedSpan> spans = sorting.maskReasons().get(group);
        if (spans == null) {
            return Map.of("artefact, saturation or NaN", encodeSpans(masked));
        }
        Map<String, List<Span>> spansByReason = new TreeMap<>();
        for (MaskedSpan span : spans) {
            spansByReason
                    .computeIfAbsent(span.reason().toText().replace('_', ' '), _ -> new ArrayList<>())
                    .add(span.toSpan());
        }
        Map<String, Object> encoded = new TreeMap<>();
        spansByReason.forEach((reason, reasonSpans) -> encoded.put(reason, encodeSpans(reasonSpans)));
        return Collections.unmodifiableMap(encoded);
    }

    /** Returns the number of {@code spans}, their duration in each time bin, and the longest of them. */
    private Map<String, Object> encodeSpans(List<Span> spans) {
        List<double[]> longest = spans.stream()
                .sorted(Comparator.comparingLong(span -> span.start() - span.end()))
                .limit(MAX_LISTED_SPANS)
                .map(span -> new double[] {timeline.seconds(span.start()), timeline.endSeconds(span)})
                .toList();
        return Map.of("count", spans.size(), "seconds", computeSecondsByBin(spans), "longest", longest);
    }

    private double[] computeSecondsByBin(List<Span> spans) {
        double[] seconds = new double[TIME_BINS];
        Arrays.setAll(seconds, bin -> Spans.covered(spans, binEdges[bin], binEdges[bin + 1]) / recording.rateHz());
        return seconds;
    }

    /** Returns the displacements, subsampled to at most {@code 5 * TIME_BINS} time points. */
    private Map<String, Object> encodeMotion(Motion motion) {
        int stepCount = Math.min(motion.timesS().length, 5 * TIME_BINS);
        float[] times = new float[stepCount];
        float[][] displacements = new float[stepCount][];
        for (int i = 0; i < stepCount; i++) {
            int step = (int) ((long) i * motion.timesS().length / stepCount);
            times[i] = (float) timeline.seconds(Math.round(motion.timesS()[step] * recording.rateHz()));
            displacements[i] = motion.displacementsUm()[step];
        }
        return Map.of(
                "group", motion.group(),
                "depths", motion.depthsUm(),
                "times", QuantisedArray.of(times),
                "displacements", QuantisedArray.of(displacements));
    }

    private static Map<String, Object> encodeScore(Score score) {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (Score.Cell cell : score.cells()) {
            Map<String, @Nullable Object> row = new TreeMap<>();
            row.put("name", cell.name());
            row.put("unit", cell.unit().isPresent() ? cell.unit().getAsInt() : null);
            row.put("spikes", cell.all().trueSpikes());
            row.put("accuracy", getAccuracyOrNull(cell.all()));
            row.put("precision", cell.all().precision());
            row.put("recall", cell.all().recall());
            row.put("colliding", getAccuracyOrNull(cell.colliding()));
            row.put("bursting", getAccuracyOrNull(cell.bursting()));
            rows.add(row);
        }
        return Map.of("accuracy", score.accuracy(), "unmatched", score.unmatchedUnits(), "cells", rows);
    }

    private static @Nullable Double getAccuracyOrNull(Tally tally) {
        return tally.trueSpikes() > 0 ? tally.accuracy() : null;
    }

    private static @Nullable Double toFiniteOrNull(double value) {
        return Double.isFinite(value) ? value : null;
    }
}
