package org.spikesort.io;

import java.util.Arrays;
import java.util.List;
import org.spikesort.io.samples.RecordingLimits;

/**
 * Converts between sample indices and seconds since a recording's first sample. Gaps on the acquisition clock count as
 * elapsed time. Segments with no common clock are treated as contiguous.
 */
public final class Timeline {
    private final double rateHz;
    private final long[] segmentStarts;
    private final double[] cumulativeGapSeconds;

    /** Creates the timeline of {@code recording}. */
    public Timeline(Recording recording) {
        this(recording.origin().segments(), recording.rateHz());
    }

    /** Creates the timeline of {@code segments}, which must be in time order. */
    public Timeline(List<Segment> segments, double rateHz) {
        this.rateHz = rateHz;
        segmentStarts = new long[segments.size()];
        cumulativeGapSeconds = new double[segmentStarts.length];
        for (int i = 1; i < segmentStarts.length; i++) {
            double gap = segments.get(i - 1).gapSeconds(segments.get(i), rateHz);
            segmentStarts[i] = segments.get(i).start();
            cumulativeGapSeconds[i] =
                    cumulativeGapSeconds[i - 1] + (gap * rateHz > RecordingLimits.GAP_TOLERANCE_SAMPLES ? gap : 0);
        }
    }

    /** Returns the time of {@code sample} in seconds. */
    public double seconds(long sample) {
        int searchIndex = Arrays.binarySearch(segmentStarts, sample);
        return sample / rateHz + cumulativeGapSeconds[searchIndex >= 0 ? searchIndex : Math.max(0, -searchIndex - 2)];
    }

    /** Returns the time at which the last sample of {@code span} ends, excluding any gap that follows. */
    public double endSeconds(Span span) {
        return seconds(span.end() - 1) + 1 / rateHz;
    }

    /** Returns the sample nearest to {@code seconds}. A time within a gap maps to the first sample after the gap. */
    public long sample(double seconds) {
        int low = 0;
        for (int high = segmentStarts.length - 1; low < high; ) {
            int middle = (low + high + 1) / 2;
            if (seconds(segmentStarts[middle]) <= seconds) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        long sample = Math.round((seconds - cumulativeGapSeconds[low]) * rateHz);
        return low + 1 < segmentStarts.length ? Math.min(sample, segmentStarts[low + 1]) : sample;
    }
}
