package org.spikesort.validation.scoring;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.io.Spikes;

/** Matches ground-truth spikes one to one with each unit's spikes within {@code toleranceSamples}, earliest first. */
final class SpikeMatcher {
    private final Spikes sorted;
    private final long toleranceSamples;
    /** The unit ids, ascending. The methods of this class identify a unit by its index in this array. */
    private final int[] ids;

    private final int[] unitIndices;
    private final int[] spikeCounts;

    SpikeMatcher(Spikes sorted, long toleranceSamples) {
        this.sorted = sorted;
        this.toleranceSamples = toleranceSamples;
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int id : sorted.units()) {
            counts.merge(id, 1, Integer::sum);
        }
        ids = counts.keySet().stream().mapToInt(id -> id).toArray();
        spikeCounts = counts.values().stream().mapToInt(count -> count).toArray();
        unitIndices = Arrays.stream(sorted.units())
                .map(id -> Arrays.binarySearch(ids, id))
                .toArray();
    }

    int getUnitCount() {
        return ids.length;
    }

    int getUnitId(int unit) {
        return ids[unit];
    }

    int getSpikeCount(int unit) {
        return spikeCounts[unit];
    }

    int getUnitIndex(int spike) {
        return unitIndices[spike];
    }

    /** Returns each unit's agreement with {@code train}: TP / (TP + FN + FP). */
    double[] computeAgreements(long[] train) {
        double[] agreements = new double[ids.length];
        forEachMatch(train, (unit, trueSpike, sortedSpike) -> agreements[unit]++);
        for (int unit = 0; unit < ids.length; unit++) {
            agreements[unit] /= train.length + spikeCounts[unit] - agreements[unit];
        }
        return agreements;
    }

    /** Returns the indices in {@code train} that {@code requestedUnit} matches, and sets its own in {@code hits}. */
    BitSet findMatchedSpikes(long[] train, int requestedUnit, BitSet hits) {
        BitSet matched = new BitSet();
        forEachMatch(train, (unit, trueSpike, sortedSpike) -> {
            if (unit == requestedUnit) {
                matched.set(trueSpike);
                hits.set(sortedSpike);
            }
        });
        return matched;
    }

    private interface MatchConsumer {
        void accept(int unit, int trueSpike, int sortedSpike);
    }

    private void forEachMatch(long[] train, MatchConsumer consumer) {
        long[] samples = sorted.samples();
        int[] lastTrue = new int[ids.length];
        Arrays.fill(lastTrue, -1);
        int[] lastSorted = lastTrue.clone();
        for (int i = 0; i < train.length; i++) {
            for (int j = Spikes.firstFrom(samples, train[i] - toleranceSamples);
                    j < samples.length && samples[j] <= train[i] + toleranceSamples;
                    j++) {
                int unit = unitIndices[j];
                if (lastTrue[unit] < i && lastSorted[unit] < j) {
                    lastTrue[unit] = i;
                    lastSorted[unit] = j;
                    consumer.accept(unit, i, j);
                }
            }
        }
    }
}
