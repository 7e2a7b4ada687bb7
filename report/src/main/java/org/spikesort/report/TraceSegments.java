package org.spikesort.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.signal.Signal;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.io.Spikes;
import org.spikesort.io.Timeline;
import org.spikesort.sorter.preprocessing.ChannelGroup;

/** Short segments of a group's band-passed signal that have many spikes, with the sorted spikes in them. */
final class TraceSegments {
    private static final int SEGMENT_COUNT = 3;
    private static final double MAX_DURATION_MS = 100;
    /** The maximum number of values in one segment over all groups, which shortens the segments of a large probe. */
    private static final int MAX_VALUES = 400_000;
    /** The duration of the window that is searched for the segment with the highest spike count. */
    private static final double SEARCH_MS = 10_000;
    /** The half-width of the filter's impulse response: an artefact within this margin would affect the segment. */
    private static final double MARGIN_MS = 15;

    private final Sorting sorting;
    private final ChannelGroup group;
    private final int length;

    private TraceSegments(Sorting sorting, ChannelGroup group) {
        this.sorting = sorting;
        this.group = group;
        length = Math.min(
                group.toSampleCount(MAX_DURATION_MS),
                MAX_VALUES / sorting.probe().contacts().size());
    }

    /** Returns one segment from each third of the sorted time, omitting a third in which none fits. */
    static List<Map<String, Object>> extract(
            Sorting sorting, ChannelGroup group, List<Span> unsorted, Timeline timeline) {
        TraceSegments extractor = new TraceSegments(sorting, group);
        long sortedSampleCount = group.getSampleCount() - Spans.covered(unsorted, 0, group.getSampleCount());
        List<Map<String, Object>> segments = new ArrayList<>();
        for (int part = 0; part < SEGMENT_COUNT; part++) {
            long from = Spans.skipping(unsorted, sortedSampleCount * part / SEGMENT_COUNT);
            long to = Math.min(
                    from + group.toSampleCount(SEARCH_MS),
                    Spans.skipping(unsorted, sortedSampleCount * (part + 1) / SEGMENT_COUNT));
            long start = extractor.findDensestSegment(from, to, Spans.union(unsorted, from - 1, to + 1));
            if (start >= 0) {
                segments.add(extractor.readSegment(start, timeline));
            }
        }
        return segments;
    }

    /**
     * Returns the start of the segment in {@code [from, to)} with the highest spike count that does not overlap
     * {@code excluded}, or -1 if there is none.
     */
    private long findDensestSegment(long from, long to, List<Span> excluded) {
        int margin = group.toSampleCount(MARGIN_MS);
        long bestStart = -1;
        int maxCount = -1;
        for (long start = from + margin; start + length + margin <= to; start += length) {
            int count = findSpikeIndices(start, start + length).size();
            if (count > maxCount && Spans.covered(excluded, start - margin, start + length + margin) == 0) {
                maxCount = count;
                bestStart = start;
            }
        }
        return bestStart;
    }

    private List<Integer> findSpikeIndices(long from, long to) {
        Spikes spikes = sorting.spikes();
        List<Integer> indices = new ArrayList<>();
        for (int i = Spikes.firstFrom(spikes.samples(), from); i < spikes.count() && spikes.samples()[i] < to; i++) {
            if (sorting.units().get(spikes.units()[i]).group() == group.id()) {
                indices.add(i);
            }
        }
        return indices;
    }

    private Map<String, Object> readSegment(long start, Timeline timeline) {
        Signal signal = Signal.zeros(group.getChannelCount(), length, start);
        group.createBandPass(1).apply(group, signal);
        float[][] rows = new float[group.getChannelCount()][];
        Arrays.setAll(rows, c -> Arrays.copyOfRange(signal.values(), c * length, (c + 1) * length));
        Spikes spikes = sorting.spikes();
        int margin = group.toSampleCount(MARGIN_MS) / 5;
        List<Map<String, Object>> spikeEntries = new ArrayList<>();
        for (int i : findSpikeIndices(start - margin, start + length + margin)) {
            spikeEntries.add(Map.of(
                    "unit", spikes.units()[i],
                    "sample", spikes.samples()[i] - start,
                    "amplitude", spikes.amplitudes()[i]));
        }
        return Map.of(
                "start",
                timeline.seconds(start),
                "length",
                length,
                "values",
                QuantisedArray.of(rows),
                "spikes",
                spikeEntries);
    }
}
