package org.spikesort.validation.simulation;

import java.util.Arrays;

/** A buffer of up to {@code MAX_LENGTH} samples being generated, in microvolts, with one row per requested channel. */
final class SampleBlock {
    static final int MAX_LENGTH = 1024;
    /** Padded, because a power-of-two row stride causes cache conflict misses. */
    static final int STRIDE = MAX_LENGTH + 16;

    final float[] values;
    /** The offset of each recording channel's row in {@link #values}, or -1 if the channel was not requested. */
    final int[] rowOffsets;

    final int[] channels;
    long start;
    int length;

    SampleBlock(int[] requestedChannels, int channelCount) {
        rowOffsets = new int[channelCount];
        Arrays.fill(rowOffsets, -1);
        int[] distinct = new int[requestedChannels.length];
        int count = 0;
        for (int channel : requestedChannels) {
            if (rowOffsets[channel] < 0) {
                rowOffsets[channel] = count * STRIDE;
                distinct[count++] = channel;
            }
        }
        channels = Arrays.copyOf(distinct, count);
        values = new float[count * STRIDE];
    }

    /** Zeroes the buffer and positions it at {@code count} samples from {@code startSample}. */
    void resetSpan(long startSample, int count) {
        start = startSample;
        length = count;
        Arrays.fill(values, 0);
    }

    long getEndSample() {
        return start + length;
    }
}
