package org.spikesort.io.source;

import org.spikesort.io.samples.Encoding;

/** Multiplies each channel of {@code source} by a factor, so that all channels have the same gain and polarity. */
public record ScaledSamples(Samples source, float[] factors) implements Samples {
    /** Returns the scaled samples, or {@code source} itself if every factor is 1. */
    static Samples of(Samples source, float[] factors) {
        for (float factor : factors) {
            if (factor != 1) {
                return new ScaledSamples(source, factors);
            }
        }
        return source;
    }

    @Override
    public int channels() {
        return source.channels();
    }

    @Override
    public long length() {
        return source.length();
    }

    @Override
    public Encoding encoding() {
        return source.encoding();
    }

    @Override
    public void read(long start, int count, int[] requestedChannels, float[] out, int outOffset, int stride) {
        source.read(start, count, requestedChannels, out, outOffset, stride);
        float[] channelFactors = new float[requestedChannels.length];
        boolean uniform = stride == requestedChannels.length;
        for (int c = 0; c < channelFactors.length; c++) {
            channelFactors[c] = factors[requestedChannels[c]];
            uniform &= channelFactors[c] == channelFactors[0];
        }
        if (uniform) {
            scale(out, outOffset, outOffset + count * stride, channelFactors[0]);
            return;
        }
        for (int t = 0; t < count; t++) {
            for (int c = 0; c < channelFactors.length; c++) {
                out[outOffset + t * stride + c] *= channelFactors[c];
            }
        }
    }

    private static void scale(float[] values, int from, int to, float factor) {
        for (int i = from; i < to; i++) {
            values[i] *= factor;
        }
    }
}
