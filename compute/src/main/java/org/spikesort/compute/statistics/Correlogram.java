package org.spikesort.compute.statistics;

/**
 * Counts pairs of spikes by lag. Spike times are ascending sample indices, and the lag of a pair is its {@code target}
 * time minus its {@code reference} time. Lag ranges include both bounds. If both trains are the same, every spike is
 * paired with itself at lag 0.
 */
public final class Correlogram {
    private Correlogram() {}

    /** Returns the number of pairs whose absolute lag is at most {@code maxLag}. */
    public static long countPairs(long[] reference, long[] target, int maxLag) {
        return countPairs(reference, target, -maxLag, maxLag);
    }

    /** Returns the number of pairs with a lag in {@code [minLag, maxLag]}, in time linear in the spike counts. */
    public static long countPairs(long[] reference, long[] target, int minLag, int maxLag) {
        long pairCount = 0;
        int start = 0;
        int end = 0;
        for (long time : reference) {
            start = advanceTo(target, target.length, start, time + minLag);
            end = advanceTo(target, target.length, end, time + maxLag + 1);
            pairCount += end - start;
        }
        return pairCount;
    }

    /** Returns the number of pairs at each lag in {@code [-maxLag, maxLag]}, at index {@code lag + maxLag}. */
    public static int[] countPairsByLag(long[] reference, long[] target, int maxLag) {
        int[] counts = new int[2 * maxLag + 1];
        int start = 0;
        for (long time : reference) {
            start = advanceTo(target, target.length, start, time - maxLag);
            for (int i = start; i < target.length && target[i] <= time + maxLag; i++) {
                counts[(int) (target[i] - time) + maxLag]++;
            }
        }
        return counts;
    }

    /**
     * Returns the number of pairs in each of {@code binsPerSide} bins of {@code binWidth} samples on either side of lag
     * 0. A bin includes its edge that is nearer to 0, and lag 0 is counted at index {@code binsPerSide}.
     */
    public static int[] countPairsByBin(long[] reference, long[] target, int binWidth, int binsPerSide) {
        int[] counts = new int[2 * binsPerSide];
        long maxLag = (long) binWidth * binsPerSide - 1;
        int start = 0;
        for (long time : reference) {
            start = advanceTo(target, target.length, start, time - maxLag);
            for (int i = start; i < target.length && target[i] <= time + maxLag; i++) {
                int lag = (int) (target[i] - time);
                counts[binsPerSide + lag / binWidth - (lag < 0 ? 1 : 0)]++;
            }
        }
        return counts;
    }

    /**
     * Sets {@code marks[i]} if {@code reference[i]} is in a pair with a lag in {@code [minLag, maxLag]}, and leaves the
     * other marks unchanged. Reads only the first {@code referenceCount} and {@code targetCount} times.
     */
    public static void markPairedSpikes(
            long[] reference,
            int referenceCount,
            long[] target,
            int targetCount,
            int minLag,
            int maxLag,
            boolean[] marks) {
        int start = 0;
        for (int i = 0; i < referenceCount; i++) {
            start = advanceTo(target, targetCount, start, reference[i] + minLag);
            marks[i] |= start < targetCount && target[start] <= reference[i] + maxLag;
        }
    }

    /** Returns the first index from {@code start} whose time is at least {@code minTime}, or {@code count}. */
    private static int advanceTo(long[] times, int count, int start, long minTime) {
        int index = start;
        while (index < count && times[index] < minTime) {
            index++;
        }
        return index;
    }
}
