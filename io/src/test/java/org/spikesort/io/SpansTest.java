package org.spikesort.io;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SpansTest {
    private static final long LARGE_OFFSET = 5_000_000_000L;

    @Property(tries = 200, seed = "1")
    void unionMatchesBitSetReference(@ForAll long seed) {
        Random random = new Random(seed);
        List<Span> spans = new ArrayList<>();
        BitSet covered = new BitSet();
        for (int remaining = random.nextInt(10); remaining > 0; remaining--) {
            int start = random.nextInt(80);
            int end = start + 1 + random.nextInt(20);
            spans.add(new Span(LARGE_OFFSET + start, LARGE_OFFSET + end));
            covered.set(start, end);
        }
        int from = random.nextInt(40);
        int to = from + 1 + random.nextInt(60);
        covered.clear(0, from);
        covered.clear(to, 200);
        List<Span> expected = new ArrayList<>();
        for (int runStart = covered.nextSetBit(0);
                runStart >= 0;
                runStart = covered.nextSetBit(covered.nextClearBit(runStart))) {
            expected.add(new Span(LARGE_OFFSET + runStart, LARGE_OFFSET + covered.nextClearBit(runStart)));
        }
        assertEquals(expected, Spans.union(spans, LARGE_OFFSET + from, LARGE_OFFSET + to));
        assertEquals(covered.cardinality(), Spans.covered(spans, LARGE_OFFSET + from, LARGE_OFFSET + to));
    }
}
