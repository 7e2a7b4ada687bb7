package org.spikesort.compute.statistics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CorrelogramTest {
    @Test
    void pairCountsMatchBruteForce() {
        Random random = new Random(1);
        long[] reference = random.longs(60, 0, 500).sorted().toArray();
        long[] target = random.longs(80, 0, 500).sorted().toArray();
        int[] expected = new int[41];
        for (long referenceTime : reference) {
            for (long targetTime : target) {
                if (Math.abs(targetTime - referenceTime) <= 20) {
                    expected[(int) (targetTime - referenceTime) + 20]++;
                }
            }
        }
        assertArrayEquals(expected, Correlogram.countPairsByLag(reference, target, 20));
        assertEquals(Arrays.stream(expected).sum(), Correlogram.countPairs(reference, target, 20));
        assertEquals(Arrays.stream(expected, 23, 30).sum(), Correlogram.countPairs(reference, target, 3, 9));
    }

    @Test
    void binsIncludeEdgeNearerToZero() {
        long[] target = {80, 81, 90, 91, 100, 109, 110, 120};
        assertArrayEquals(new int[] {2, 1, 2, 1}, Correlogram.countPairsByBin(new long[] {100}, target, 10, 2));
    }

    @Test
    void marksPairedSpikesWithinCountsAndKeepsExistingMarks() {
        boolean[] marks = {false, false, false, true, false};
        Correlogram.markPairedSpikes(new long[] {10, 20, 30, 40, 50}, 5, new long[] {8, 24, 33, 50}, 3, -2, 3, marks);
        assertArrayEquals(new boolean[] {true, false, true, true, false}, marks);
    }
}
