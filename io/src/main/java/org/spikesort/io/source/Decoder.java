package org.spikesort.io.source;

import java.nio.ByteBuffer;
import java.nio.ShortBuffer;
import org.spikesort.compute.kernel.Int16Converter;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;

/** Decodes stored samples to floats. 16-bit samples, which nearly all acquisition systems write, have a fast path. */
public final class Decoder {
    /** Small enough for a chunk to stay in a core's cache between reading and conversion. */
    static final int CHUNK_BYTES = 1 << 17;

    /** Small enough for the L1 cache. */
    private static final int BLOCK_BYTES = 1 << 11;

    private static final int MIN_VECTOR_CHANNELS = 16;
    private static final ThreadLocal<Scratch> SCRATCH = new ThreadLocal<>();

    private record Scratch(ByteBuffer bytes, short[] shorts) {}

    private final Encoding encoding;
    private final int sampleBytes;
    private final int lowestByte;
    private final int frameBytes;
    private final boolean is16Bit;
    private final boolean contiguousChannels;

    /** Whether there are enough channels to amortise the JIT compilation of the vector loop. */
    private final boolean useVectorLoop;

    /** Each requested channel's offset from the lowest one: in shorts if {@link #is16Bit}, else in bytes. */
    private final int[] channelOffsets;
    /** XOR mask for the sign bit, which maps an unsigned value to a signed one that is 32768 lower; 0 if signed. */
    private final int signMask;

    private final float zero;
    private Scratch scratch = getScratch(0);
    private ByteBuffer bytes = scratch.bytes();

    /**
     * Creates a decoder of {@code channels}, for frames that start {@code sampleBytes} apart and channels that start
     * {@code channelBytes} apart within a frame.
     */
    public Decoder(Encoding encoding, int sampleBytes, int channelBytes, int[] channels) {
        this.encoding = encoding;
        this.sampleBytes = sampleBytes;
        int lowest = channels[0];
        int highest = lowest;
        boolean inOrder = channelBytes == 2 || channels.length == 1;
        for (int c = 0; c < channels.length; c++) {
            lowest = Math.min(lowest, channels[c]);
            highest = Math.max(highest, channels[c]);
            inOrder &= channels[c] == channels[0] + c;
        }
        contiguousChannels = inOrder;
        useVectorLoop = channels.length >= MIN_VECTOR_CHANNELS;
        lowestByte = lowest * channelBytes;
        frameBytes = (highest - lowest) * channelBytes + encoding.type().bytes();
        is16Bit = encoding.type().bytes() == 2;
        channelOffsets = new int[channels.length];
        for (int c = 0; c < channelOffsets.length; c++) {
            channelOffsets[c] = (channels[c] - lowest) * channelBytes / (is16Bit ? 2 : 1);
        }
        signMask = encoding.type() == SampleType.UINT16 ? Short.MIN_VALUE : 0;
        zero = (float) (encoding.zero() + signMask);
    }

    private static Scratch getScratch(int bytes) {
        Scratch cached = SCRATCH.get();
        if (cached == null || cached.bytes().capacity() < bytes) {
            int capacity = Math.max(bytes, CHUNK_BYTES);
            cached = new Scratch(ByteBuffer.allocateDirect(capacity), new short[capacity / 2]);
            SCRATCH.set(cached);
        }
        return cached;
    }

    /** Loads from the frame at byte {@code from} to the end of the frame {@code lastFrameOffset} bytes later. */
    void loadChunk(BinaryFile in, long from, long lastFrameOffset) {
        int length = Math.toIntExact(lastFrameOffset + frameBytes);
        scratch = getScratch(length);
        in.fill(scratch.bytes().clear().limit(length), from + lowestByte);
        unpackChunk(scratch.bytes());
    }

    /** Decodes {@code frames} frames at byte {@code from} of a file, directly from the page cache. */
    void decode(BinaryFile in, long from, int frames, float[] out, int outOffset, int stride) {
        int length = (frames - 1) * sampleBytes + frameBytes;
        in.withMappedBytes(
                from + lowestByte, length, mapped -> decode(mapped, -lowestByte, frames, out, outOffset, stride));
    }

    private void unpackChunk(ByteBuffer source) {
        bytes = source.order(encoding.order());
        if (is16Bit && sampleBytes % 2 == 0) {
            bytes.asShortBuffer().get(scratch.shorts(), 0, bytes.limit() / 2);
        } else if (is16Bit) {
            // With an odd frame stride, pack the frames and drop the odd byte of each.
            ShortBuffer[] views = {
                bytes.asShortBuffer(),
                bytes.slice(1, bytes.limit() - 1).order(bytes.order()).asShortBuffer()
            };
            for (int byteOffset = 0, to = 0;
                    byteOffset < bytes.limit();
                    byteOffset += sampleBytes, to += sampleBytes / 2) {
                views[byteOffset % 2].get(byteOffset / 2, scratch.shorts(), to, frameBytes / 2);
            }
        }
    }

    /** Decodes {@code frames} frames at byte {@code from} of the buffer {@code in}, which is not modified. */
    public void decode(ByteBuffer in, int from, int frames, float[] out, int outOffset, int stride) {
        int maxFrames = Math.max(1, CHUNK_BYTES / sampleBytes);
        scratch = getScratch((maxFrames - 1) * sampleBytes + frameBytes);
        if (is16Bit && contiguousChannels && useVectorLoop) {
            // With an odd frame stride, decode even and odd frames in two passes, each with an even stride.
            int passCount = 1 + sampleBytes % 2;
            for (int pass = 0; pass < Math.min(passCount, frames); pass++) {
                int first = from + lowestByte + pass * sampleBytes;
                ShortBuffer shortView = in.slice(first, in.limit() - first)
                        .order(encoding.order())
                        .asShortBuffer();
                int count = Math.ceilDiv(frames - pass, passCount);
                decodeInBlocks(
                        shortView,
                        passCount * sampleBytes / 2,
                        count,
                        out,
                        outOffset + pass * stride,
                        passCount * stride);
            }
            return;
        }
        for (int framesDone = 0; framesDone < frames; framesDone += maxFrames) {
            int count = Math.min(maxFrames, frames - framesDone);
            unpackChunk(in.slice(from + framesDone * sampleBytes + lowestByte, (count - 1) * sampleBytes + frameBytes));
            decode(0, count, out, outOffset + framesDone * stride, stride);
        }
    }

    private void decodeInBlocks(ShortBuffer in, int step, int frames, float[] out, int outOffset, int stride) {
        int maxFrames = Math.max(1, BLOCK_BYTES / 2 / step);
        for (int framesDone = 0; framesDone < frames; framesDone += maxFrames) {
            int count = Math.min(maxFrames, frames - framesDone);
            in.get(framesDone * step, scratch.shorts(), 0, (count - 1) * step + channelOffsets.length);
            decodeShorts(0, step, count, out, outOffset + framesDone * stride, stride);
        }
    }

    /** Decodes {@code frames} frames at byte {@code from} of the loaded chunk. */
    void decode(int from, int frames, float[] out, int outOffset, int stride) {
        if (is16Bit) {
            decodeShorts(from / 2, sampleBytes / 2, frames, out, outOffset, stride);
        } else {
            decodeAnyType(from, frames, out, outOffset, stride);
        }
    }

    private void decodeShorts(int from, int step, int frames, float[] out, int outOffset, int stride) {
        int width = channelOffsets.length;
        if (contiguousChannels && step == width && stride == width) {
            convertContiguous(scratch.shorts(), from, frames * width, out, outOffset);
        } else if (contiguousChannels && useVectorLoop) {
            for (int t = 0; t < frames; t++) {
                convertContiguous(scratch.shorts(), from + t * step, width, out, outOffset + t * stride);
            }
        } else {
            for (int c = 0; c < width; c++) {
                convertStrided(scratch.shorts(), from + channelOffsets[c], step, frames, out, outOffset + c, stride);
            }
        }
    }

    private void convertContiguous(short[] in, int from, int count, float[] out, int outOffset) {
        if (useVectorLoop) {
            Int16Converter.convertSamples(in, from, count, (short) signMask, zero, out, outOffset);
        } else if (signMask == 0 && zero == 0) {
            // The JIT auto-vectorises this plain loop.
            for (int i = 0; i < count; i++) {
                out[outOffset + i] = in[from + i];
            }
        } else {
            convertStrided(in, from, 1, count, out, outOffset, 1);
        }
    }

    private void convertStrided(short[] in, int from, int step, int count, float[] out, int outOffset, int stride) {
        for (int t = 0; t < count; t++) {
            out[outOffset + t * stride] = (in[from + t * step] ^ signMask) - zero;
        }
    }

    private void decodeAnyType(int from, int frames, float[] out, int outOffset, int stride) {
        SampleType type = encoding.type();
        ByteBuffer in = bytes;
        double offset = encoding.zero();
        for (int c = 0; c < channelOffsets.length; c++) {
            for (int t = 0, i = from + channelOffsets[c]; t < frames; t++, i += sampleBytes) {
                out[outOffset + t * stride + c] = (float) (type.get(in, i) - offset);
            }
        }
    }
}
