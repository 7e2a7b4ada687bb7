package org.spikesort.sorter.quality;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.spikesort.io.Probe;
import org.spikesort.io.Unit;

class ProbeNotesTest {
    private static final ProbeNotes NOTES = new ProbeNotes(ProbeNoteParameters.DEFAULT);
    private static final Probe PROBE = new Probe(
            IntStream.range(0, 64)
                    .mapToObj(c -> new Probe.Contact(c, 0, 0, 20.0 * c))
                    .toList(),
            true);

    /** Creates a good unit on each channel of {@code [from, to)}, and a noise unit on every other channel. */
    private static List<Unit> createUnits(int from, int to) {
        return IntStream.range(0, 64)
                .mapToObj(c -> new Unit(
                        c, c >= from && c < to ? "good" : "noise", 0, c, 100, Map.of(), new int[] {c}, new float[1][1]))
                .toList();
    }

    @Test
    void namesChannelsWithoutUnitsAtEitherEnd() {
        assertEquals(
                List.of(
                        "Channels 40-63, at one end of group 0, have no unit, while its other channels have 40. They may lie outside the brain."),
                NOTES.createNotes(PROBE, createUnits(0, 40)));
        assertTrue(NOTES.createNotes(PROBE, createUnits(20, 64)).getFirst().startsWith("Channels 0-19,"));
    }

    @Test
    void omitsNoteForShortRunOrFewUnits() {
        assertEquals(List.of(), NOTES.createNotes(PROBE, createUnits(10, 54)));
        assertEquals(List.of(), NOTES.createNotes(PROBE, createUnits(0, 5)));
    }

    @Test
    void namesLargeGroupWithoutPositions() {
        assertEquals(List.of(), NOTES.createNotes(Probe.unlocated(16), List.of()));
        String note = NOTES.createNotes(Probe.unlocated(17), List.of()).getFirst();
        assertTrue(note.contains("channel order") && note.contains("--probe") && note.contains("--group-size"), note);
    }
}
