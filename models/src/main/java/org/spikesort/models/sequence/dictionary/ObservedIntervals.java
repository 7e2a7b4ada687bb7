package org.spikesort.models.sequence.dictionary;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The sample intervals of a signal on which statistics were gathered. */
public final class ObservedIntervals implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<long[]> intervals = new ArrayList<>();
    private long sampleCount;
    private long endSample;

    public void add(long start, int length) {
        intervals.add(new long[] {start, length});
        sampleCount += length;
        endSample = Math.max(endSample, start + length);
    }

    public void addAll(ObservedIntervals other) {
        for (long[] interval : other.intervals) {
            add(interval[0], (int) interval[1]);
        }
    }

    /** Returns the total length of the intervals; at least 1, so that it can be a divisor. */
    public long getSampleCount() {
        return Math.max(1, sampleCount);
    }

    /** Returns the sample after the last observed one; at least 1. */
    long getEndSample() {
        return Math.max(1, endSample);
    }

    /** Returns the observed samples in each of {@code binCount} equal bins from 0 to {@link #getEndSample}. */
    double[] countSamplesByBin(int binCount) {
        double[] counts = new double[binCount];
        double width = (double) getEndSample() / binCount;
        for (long[] interval : intervals) {
            for (int bin = (int) (interval[0] / width);
                    bin < binCount && bin * width < interval[0] + interval[1];
                    bin++) {
                counts[bin] += Math.min((bin + 1) * width, (double) (interval[0] + interval[1]))
                        - Math.max(bin * width, (double) interval[0]);
            }
        }
        return counts;
    }
}
