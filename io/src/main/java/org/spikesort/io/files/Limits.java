package org.spikesort.io.files;

import java.nio.file.Path;
import org.spikesort.io.BadInputException;
import org.spikesort.io.samples.RecordingLimits;

/**
 * Validates the values that headers state. Each limit is far above what acquisition systems write, and bounds the time
 * and memory that a corrupt header can cost.
 */
public final class Limits {
    /** The maximum number of channels in a recording. */
    public static final int MAX_CHANNELS = RecordingLimits.MAX_CHANNELS;

    /** The maximum number of segments, and of excluded spans, in a recording. */
    public static final int MAX_SEGMENTS = 100_000;

    /** The minimum sampling rate at which a recording can hold spikes. */
    public static final double MIN_SPIKE_RATE_HZ = 5000;

    private Limits() {}

    /** Rejects a segment {@code count} above {@link #MAX_SEGMENTS}. */
    public static void checkSegmentCount(Path file, int count) {
        if (count > MAX_SEGMENTS) {
            throw BadInputException.broken(
                    file, "its timestamps have more than the limit of " + MAX_SEGMENTS + " gaps");
        }
    }

    /** Returns the channel {@code count} that {@code file} states, or throws if it is out of range. */
    public static int checkChannelCount(Path file, long count) {
        if (count < 1 || count > MAX_CHANNELS) {
            throw BadInputException.broken(
                    file, "it has " + count + " channels, but 1 to " + MAX_CHANNELS + " are possible");
        }
        return (int) count;
    }

    /** Returns the {@code rateHz} that {@code file} states, or throws if it is out of range. */
    public static double checkRateHz(Path file, double rateHz) {
        if (!(rateHz >= RecordingLimits.MIN_RATE_HZ && rateHz <= RecordingLimits.MAX_RATE_HZ)) {
            throw BadInputException.broken(
                    file, "its sampling rate is " + rateHz + " Hz, but 1 Hz to 1 MHz is possible");
        }
        return rateHz;
    }

    /** Returns the {@code uvPerCount} that {@code file} states, or throws if its magnitude is out of range. */
    public static double checkGain(Path file, double uvPerCount) {
        if (!(Math.abs(uvPerCount) >= 1e-12 && Math.abs(uvPerCount) <= 1e12)) {
            throw BadInputException.broken(file, "its gain is " + uvPerCount + " microvolts per count");
        }
        return uvPerCount;
    }
}
