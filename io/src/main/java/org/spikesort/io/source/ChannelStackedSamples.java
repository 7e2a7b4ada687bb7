package org.spikesort.io.source;

import java.util.List;
import org.spikesort.io.samples.Encoding;

/** Presents single-channel sources as the channels of one multichannel source. */
public record ChannelStackedSamples(List<Samples> sources, long length) implements Samples {
    private static final int[] SINGLE_CHANNEL = {0};

    /** The number of channels that are interleaved at once, which fills one cache line of the output. */
    private static final int BLOCK_CHANNELS = 16;

    /** Not a power of two, so that the rows of a channel block map to different cache sets. */
    private static final int BLOCK_FRAMES = 16_400;

    @Override
    public int channels() {
        return sources.size();
    }

    @Override
    public Encoding encoding() {
        return sources.get(0).encoding();
    }

    @Override
    public void read(long start, int count, int[] requestedChannels, float[] out, int outOffset, int stride) {
        int rowLength = Math.min(count, BLOCK_FRAMES);
        float[] rows = new float[Math.min(BLOCK_CHANNELS, requestedChannels.length) * rowLength];
        for (int first = 0; first < requestedChannels.length; first += BLOCK_CHANNELS) {
            int width = Math.min(BLOCK_CHANNELS, requestedChannels.length - first);
            for (int framesDone = 0; framesDone < count; framesDone += rowLength) {
                int frames = Math.min(rowLength, count - framesDone);
                for (int c = 0; c < width; c++) {
                    sources.get(requestedChannels[first + c])
                            .read(start + framesDone, frames, SINGLE_CHANNEL, rows, c * rowLength, 1);
                }
                interleave(rows, rowLength, width, frames, out, outOffset + framesDone * stride + first, stride);
            }
        }
    }

    private static void interleave(
            float[] rows, int rowLength, int width, int frames, float[] out, int outOffset, int stride) {
        int c = 0;
        for (; c + 8 <= width; c += 8) {
            interleaveEight(rows, c * rowLength, rowLength, frames, out, outOffset + c, stride);
        }
        for (; c < width; c++) {
            for (int t = 0; t < frames; t++) {
                out[outOffset + t * stride + c] = rows[c * rowLength + t];
            }
        }
    }

    private static void interleaveEight(
            float[] rows, int from, int rowLength, int frames, float[] out, int outOffset, int stride) {
        for (int t = from, to = outOffset; t < from + frames; t++, to += stride) {
            for (int c = 0; c < 8; c++) {
                out[to + c] = rows[t + c * rowLength];
            }
        }
    }
}
