package org.spikesort.io.source;

import java.util.Arrays;

/** A source of zeros. It substitutes for missing channels, so that the other channels keep their indices. */
public record ZeroSamples(int channels, long length) implements Samples {
    @Override
    public void read(long start, int count, int[] requestedChannels, float[] out, int outOffset, int stride) {
        for (int t = 0; t < count; t++) {
            Arrays.fill(out, outOffset + t * stride, outOffset + t * stride + requestedChannels.length, 0);
        }
    }
}
