package org.spikesort.compute.signal;

import java.util.Arrays;

/**
 * A span of a multichannel signal in channel-major order: sample t of channel c is {@code values[c * length + t]}. The
 * array may be longer than the span needs.
 *
 * @param start the index of sample 0 in the whole signal; negative if the span begins before the signal
 */
@SuppressWarnings("ArrayRecordComponent")
public record Signal(float[] values, int channelCount, int length, long start) {
    public static Signal zeros(int channelCount, int length, long start) {
        return new Signal(new float[channelCount * length], channelCount, length, start);
    }

    /** Returns the index of a sample in {@link #values}. */
    public int indexOf(int channel, int sample) {
        return channel * length + sample;
    }

    /** Copies {@code count} samples of every channel from index {@code from} to index {@code to} of {@code target}. */
    public void copyTo(int from, Signal target, int to, int count) {
        for (int c = 0; c < channelCount; c++) {
            System.arraycopy(values, indexOf(c, from), target.values, target.indexOf(c, to), count);
        }
    }

    public Signal copy() {
        return new Signal(Arrays.copyOf(values, channelCount * length), channelCount, length, start);
    }
}
