package org.spikesort.sorter.quality;

import java.util.BitSet;
import org.spikesort.io.Span;

/** The fraction of time bins in which a unit fires. */
final class PresenceRatio {
    private PresenceRatio() {}

    /** Returns the fraction of complete bins with a spike. Only time within the sorted spans is counted. */
    static double computeRatio(QualityInput unit, double binSeconds) {
        long binSamples = (long) (binSeconds * unit.rateHz());
        long[] samples = unit.samples();
        BitSet occupied = new BitSet();
        long elapsed = 0;
        int i = 0;
        for (Span span : unit.sortedSpans()) {
            for (; i < samples.length && samples[i] < span.end(); i++) {
                occupied.set((int) ((elapsed + Math.max(0, samples[i] - span.start())) / binSamples));
            }
            elapsed += span.end() - span.start();
        }
        int binCount = (int) (elapsed / binSamples);
        return (double) occupied.get(0, binCount).cardinality() / binCount;
    }
}
