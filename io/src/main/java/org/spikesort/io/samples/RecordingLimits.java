package org.spikesort.io.samples;

/** The bounds on a recording's channel count, sampling rate and timestamp jitter. Not part of the API. */
public final class RecordingLimits {
    /** The maximum number of channels. */
    public static final int MAX_CHANNELS = 65_536;

    /** The minimum sampling rate. */
    public static final double MIN_RATE_HZ = 1;

    /** The maximum sampling rate. */
    public static final double MAX_RATE_HZ = 1e6;

    /** A timestamp step whose error exceeds this many samples is a gap. One lost sample exceeds it; jitter does not. */
    public static final double GAP_TOLERANCE_SAMPLES = 0.75;

    private RecordingLimits() {}
}
