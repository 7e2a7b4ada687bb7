package org.spikesort.io;

import java.io.Serializable;

/**
 * A contiguous part of a recording that lies in one file.
 *
 * @param start the index of its first sample in the recording
 * @param fileSample the index of that sample in its file
 * @param clockSeconds the time of that sample on the acquisition clock; NaN if the format has no clock
 */
public record Segment(String file, long start, long samples, long fileSample, double clockSeconds)
        implements Serializable {
    /** Returns the exclusive end sample index. */
    public long end() {
        return start + samples;
    }

    /** Returns the gap between this segment and {@code next} on the acquisition clock; NaN if there is no clock. */
    public double gapSeconds(Segment next, double rateHz) {
        return next.clockSeconds - clockSeconds - samples / rateHz;
    }
}
