package org.spikesort.io;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The result of spike sorting.
 *
 * @param probe the contacts that were sorted
 * @param columns the columns of the unit table that follow the id and label
 * @param background spikes of neurons too distant to isolate; their unit ids index the background templates
 * @param masked for each group with artefacts, the masked spans in time order
 * @param motion the corrected motion, for each group that has any
 * @param notes sentences on what the sorter omitted or assumed, and why
 * @param settings every setting by name, as numbers, booleans and strings, including the {@code runner}
 * @param stageSeconds the duration of each stage, in execution order
 * @param maskReasons the samples of {@code masked} as spans with a reason each; a group is absent if its reasons are
 *     unknown
 */
public record Sorting(
        Recording recording,
        Probe probe,
        List<Unit> units,
        List<UnitColumn> columns,
        Spikes spikes,
        Spikes background,
        Map<Integer, List<Span>> masked,
        List<Motion> motion,
        List<String> notes,
        Map<String, Object> settings,
        Map<String, Double> stageSeconds,
        Map<Integer, List<MaskedSpan>> maskReasons) {
    /** Creates a sorting for which the reasons of {@code masked} are unknown. */
    public Sorting(
            Recording recording,
            Probe probe,
            List<Unit> units,
            List<UnitColumn> columns,
            Spikes spikes,
            Spikes background,
            Map<Integer, List<Span>> masked,
            List<Motion> motion,
            List<String> notes,
            Map<String, Object> settings,
            Map<String, Double> stageSeconds) {
        this(
                recording,
                probe,
                units,
                columns,
                spikes,
                background,
                masked,
                motion,
                notes,
                settings,
                stageSeconds,
                Map.of());
    }

    /** Returns the contacts that the output lists: the sorted ones, or the recording's if none was sorted. */
    public Probe electrodes() {
        return probe.contacts().isEmpty() ? recording.probe() : probe;
    }

    /** Returns the union of the excluded spans and the masked spans of {@code group}, disjoint and in time order. */
    public List<Span> unsorted(int group) {
        List<Span> spans = new ArrayList<>(recording.excluded());
        spans.addAll(masked.getOrDefault(group, List.of()));
        return Spans.union(spans, recording.samples());
    }

    /** Returns the notes of the reader and the sorter, and one on the masked duration if there is any. */
    public List<String> allNotes() {
        Set<String> allNotes = new LinkedHashSet<>(recording.origin().notes());
        allNotes.addAll(notes);
        List<Span> spans = new ArrayList<>();
        masked.values().forEach(spans::addAll);
        long maskedSamples = Spans.covered(spans, 0, recording.samples());
        if (maskedSamples > 0) {
            long maskedMs = (long) Math.ceil(1e3 * maskedSamples / recording.rateHz());
            allNotes.add(
                    BigDecimal.valueOf(maskedMs, 3).stripTrailingZeros().toPlainString()
                            + " s of artefacts, saturation or missing values (NaN) were left out. run.json lists them as masked.");
        }
        return List.copyOf(allNotes);
    }
}
