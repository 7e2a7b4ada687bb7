package org.spikesort.filters.channels;

/**
 * Reads a stratified sample of bounded size from a recording: short chunks, spread over its whole length.
 *
 * @param storedChannelCount the number of channels that the file stores, which determines the cost of reading a frame
 */
public record ChunkSampler(Source source, int storedChannelCount, long sampleCount, double rateHz) {
    /** The number of one-millisecond blocks in a chunk, chosen so that one bit for each fills a {@code long}. */
    static final int BLOCKS_PER_CHUNK = Long.SIZE;

    private static final double GOLDEN_RATIO = 0.6180339887;

    /** A reader of interleaved frames. */
    @FunctionalInterface
    public interface Source {
        void read(long start, int count, int[] channels, float[] out, int outOffset);
    }

    /** Reads enough of each channel for amplitudes and phases: by default, up to 1.5 seconds. */
    ChannelChunks[] readShortSample(int[] channels, SamplingParameters parameters) {
        int chunkCount = parameters.maxShortReadValueCount() / computeChunkLength(parameters) / storedChannelCount;
        return readChunks(channels, Math.min(parameters.maxShortChunkCount(), chunkCount), parameters);
    }

    /** Reads enough of a few channels to contain spikes and current steps: by default, up to about 30 seconds. */
    public ChannelChunks[] readLongSample(int[] channels, SamplingParameters parameters) {
        int frameCount = Math.min(
                parameters.maxLongRetainedValueCount() / channels.length,
                parameters.maxLongReadValueCount() / storedChannelCount);
        return readChunks(
                channels,
                Math.min(parameters.maxLongChunkCount(), frameCount / computeChunkLength(parameters)),
                parameters);
    }

    private int computeBlockLength(SamplingParameters parameters) {
        return Math.clamp(Math.round(rateHz / 1000), 1, parameters.maxBlockSampleCount());
    }

    private int computeChunkLength(SamplingParameters parameters) {
        return (int) Math.max(1, Math.min(sampleCount, (long) BLOCKS_PER_CHUNK * computeBlockLength(parameters)));
    }

    private ChannelChunks[] readChunks(int[] channels, int requestedChunkCount, SamplingParameters parameters) {
        int length = computeChunkLength(parameters);
        int chunkCount =
                (int) Math.min(Math.max(parameters.minChunkCount(), requestedChunkCount), sampleCount / length);
        float[][] values = new float[channels.length][chunkCount * length];
        float[] frames = new float[length * channels.length];
        int[] missingCounts = new int[channels.length];
        for (int chunk = 0; chunk < chunkCount; chunk++) {
            // The offset within each stratum varies, since evenly spaced chunks could all miss a periodic stimulus.
            long stratumLength = sampleCount / chunkCount;
            long start = chunk * stratumLength + (long) ((chunk + 1) * GOLDEN_RATIO % 1 * (stratumLength - length));
            source.read(start, length, channels, frames, 0);
            for (int c = 0; c < channels.length; c++) {
                missingCounts[c] += copyChannel(frames, c, channels.length, values[c], chunk * length, length);
            }
        }
        ChannelChunks[] channelChunks = new ChannelChunks[channels.length];
        for (int c = 0; c < channels.length; c++) {
            channelChunks[c] = new ChannelChunks(values[c], length, computeBlockLength(parameters), missingCounts[c]);
        }
        return channelChunks;
    }

    /** Copies one channel, replacing each non-finite value by the last finite one. Returns the number replaced. */
    private static int copyChannel(float[] frames, int channel, int stride, float[] out, int outOffset, int length) {
        int missingCount = 0;
        float lastFinite = 0;
        for (int t = 0; t < length; t++) {
            float value = frames[t * stride + channel];
            if (Float.isFinite(value)) {
                lastFinite = value;
            } else {
                missingCount++;
            }
            out[outOffset + t] = lastFinite;
        }
        return missingCount;
    }
}
