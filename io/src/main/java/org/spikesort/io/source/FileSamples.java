package org.spikesort.io.source;

import java.nio.file.Path;
import org.spikesort.io.Origin;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.samples.Encoding;

/**
 * Samples at regular offsets in one file. Sample t of channel c starts at byte {@code dataOffset + t / blockSamples *
 * blockBytes + t % blockSamples * sampleBytes + c * channelBytes}, which covers every uncompressed format.
 */
public record FileSamples(
        String file,
        Encoding encoding,
        int channels,
        long length,
        long dataOffset,
        long blockSamples,
        long blockBytes,
        int sampleBytes,
        int channelBytes)
        implements Samples {
    /** For smaller reads, memory mapping costs more than the copy that it avoids. */
    private static final int MIN_MAPPED_BYTES = 1 << 19;

    private static final int MAX_MAPPED_BYTES = 1 << 22;

    /** Returns the layout of contiguous interleaved frames that start at byte {@code dataOffset}. */
    public static FileSamples ofInterleaved(Path file, Encoding encoding, int channels, long length, long dataOffset) {
        return ofFrames(
                file,
                encoding,
                channels,
                length,
                dataOffset,
                channels * encoding.type().bytes());
    }

    /** Returns the layout of interleaved frames that start {@code frameBytes} apart. */
    public static FileSamples ofFrames(
            Path file, Encoding encoding, int channels, long length, long dataOffset, int frameBytes) {
        return new FileSamples(
                Origin.name(file),
                encoding,
                channels,
                length,
                dataOffset,
                Long.MAX_VALUE,
                0,
                frameBytes,
                encoding.type().bytes());
    }

    /** Returns the layout of blocks that hold {@code blockSamples} consecutive samples of each channel in turn. */
    public static FileSamples ofBlocks(
            Path file,
            Encoding encoding,
            int channels,
            long length,
            long dataOffset,
            int blockSamples,
            long blockBytes) {
        int bytes = encoding.type().bytes();
        return new FileSamples(
                Origin.name(file),
                encoding,
                channels,
                length,
                dataOffset,
                blockSamples,
                blockBytes,
                bytes,
                blockSamples * bytes);
    }

    @Override
    public void read(long start, int count, int[] requestedChannels, float[] out, int outOffset, int stride) {
        Decoder decoder = new Decoder(encoding, sampleBytes, channelBytes, requestedChannels);
        if (blockBytes == 0 && (long) count * sampleBytes >= MIN_MAPPED_BYTES) {
            int maxFrames = Math.max(1, MAX_MAPPED_BYTES / sampleBytes);
            try (BinaryFile in = new BinaryFile(Path.of(file))) {
                for (int framesDone = 0; framesDone < count; framesDone += maxFrames) {
                    decoder.decode(
                            in,
                            computeByteOffset(start + framesDone),
                            Math.min(maxFrames, count - framesDone),
                            out,
                            outOffset + framesDone * stride,
                            stride);
                }
            }
            return;
        }
        long chunkFrames = blockBytes == 0
                ? Decoder.CHUNK_BYTES / sampleBytes
                : Math.max(1, Decoder.CHUNK_BYTES / blockBytes) * blockSamples;
        chunkFrames = Math.max(1, chunkFrames);
        try (BinaryFile in = new BinaryFile(Path.of(file))) {
            for (long t = start, end = start + count; t < end; ) {
                long chunkEnd = Math.min(end, blockBytes == 0 ? t + chunkFrames : (t / chunkFrames + 1) * chunkFrames);
                long from = computeByteOffset(t);
                decoder.loadChunk(in, from, computeByteOffset(chunkEnd - 1) - from);
                while (t < chunkEnd) {
                    int frames = (int) Math.min(chunkEnd - t, blockSamples - t % blockSamples);
                    decoder.decode(
                            (int) (computeByteOffset(t) - from),
                            frames,
                            out,
                            outOffset + (int) (t - start) * stride,
                            stride);
                    t += frames;
                }
            }
        }
    }

    private long computeByteOffset(long sample) {
        return dataOffset + sample / blockSamples * blockBytes + sample % blockSamples * sampleBytes;
    }
}
