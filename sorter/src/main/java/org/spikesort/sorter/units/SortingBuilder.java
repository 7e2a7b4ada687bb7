package org.spikesort.sorter.units;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.compute.Runner;
import org.spikesort.compute.StageTimer;
import org.spikesort.filters.drift.Drift;
import org.spikesort.io.MaskedSpan;
import org.spikesort.io.Motion;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.quality.ProbeNotes;
import org.spikesort.sorter.quality.QualityMetrics;

/** Accumulates the results of a recording's channel groups into a {@link Sorting}. */
public final class SortingBuilder {
    private final Recording recording;
    private final UnitCollector unitCollector;
    private final ProbeNotes probeNotes;
    private final List<String> notes = new ArrayList<>();
    private final Map<Integer, List<Span>> maskedSpansByGroup = new TreeMap<>();
    private final Map<Integer, List<MaskedSpan>> maskReasonsByGroup = new TreeMap<>();
    private final List<Motion> motions = new ArrayList<>();

    public SortingBuilder(Recording recording, UnitOptions options, Runner runner) {
        this.recording = recording;
        unitCollector = new UnitCollector(options, runner);
        probeNotes = new ProbeNotes(options.metrics().parameters().probeNotes());
    }

    public UnitCollector getUnitCollector() {
        return unitCollector;
    }

    /** Adds a sentence to {@link Sorting#notes}. */
    public void addNote(String note) {
        notes.add(note);
    }

    /** Records the motion that was corrected in {@code group}. */
    public void addMotion(ChannelGroup group, Drift motion) {
        motions.add(new Motion(group.id(), motion.timesS(), motion.depthsUm(), motion.displacementsUm()));
        notes.add("Corrected " + Math.round(motion.computeRangeUm()) + " µm of drift in group " + group.id() + ".");
    }

    /**
     * Records the spans that were masked in {@code group}, merging those of equal reason that touch, and returns their
     * union with the excluded spans.
     */
    public List<Span> addMaskedSpans(ChannelGroup group, List<MaskedSpan> spans) {
        List<MaskedSpan> merged = MaskedSpan.mergeByReason(spans, recording.samples());
        List<Span> union = Spans.union(merged.stream().map(MaskedSpan::toSpan).toList(), recording.samples());
        if (!merged.isEmpty()) {
            maskReasonsByGroup.put(group.id(), merged);
            maskedSpansByGroup.put(group.id(), union);
        }
        List<Span> unsorted = new ArrayList<>(union);
        unsorted.addAll(recording.excluded());
        return Spans.union(unsorted, recording.samples());
    }

    /** Builds the result for the contacts of {@code probe}, with {@code settings} as {@link Sorting#settings}. */
    public Sorting build(Probe probe, Map<String, Object> settings, StageTimer stages) {
        List<String> allNotes = new ArrayList<>(notes);
        allNotes.addAll(unitCollector.createNotes());
        allNotes.addAll(probeNotes.createNotes(probe, unitCollector.getUnits()));
        return new Sorting(
                recording,
                probe,
                unitCollector.getUnits(),
                QualityMetrics.COLUMNS,
                unitCollector.mergeUnitSpikes(),
                unitCollector.mergeBackgroundSpikes(),
                maskedSpansByGroup,
                motions,
                allNotes,
                settings,
                stages.getStageSeconds(),
                maskReasonsByGroup);
    }
}
