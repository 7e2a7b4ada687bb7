package org.spikesort.io.wav;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.StoredRecording;

/** Opens uncompressed {@code .wav} files, also in their extensible and RF64 forms. */
public final class WavReader {
    private static final int PCM = 1;
    private static final int FLOAT = 3;
    private static final int EXTENSIBLE = 0xFFFE;
    private static final int MAX_CHUNKS = 1000;

    private WavReader() {}

    /** Opens {@code file}, and treats all of its channels as neural. */
    public static StoredRecording open(Path file) {
        try (BinaryFile in = new BinaryFile(file)) {
            ByteBuffer riff = in.read(0, 12);
            if (!BinaryFile.decodeText(riff, 0, 4).matches("RIFF|RF64")
                    || !BinaryFile.decodeText(riff, 8, 4).equals("WAVE")) {
                throw BadInputException.broken(file, "it does not begin as a little-endian .wav file does");
            }
            ByteBuffer format = null;
            long rf64DataBytes = 0;
            long offset = 12;
            for (int i = 0; i < MAX_CHUNKS; i++) {
                ByteBuffer chunk = in.read(offset, 8);
                String name = BinaryFile.decodeText(chunk, 0, 4);
                long chunkBytes = Integer.toUnsignedLong(chunk.getInt(4));
                if (name.equals("fmt ") && chunkBytes >= 16) {
                    format = in.read(offset + 8, (int) Math.min(chunkBytes, 40));
                } else if (name.equals("ds64")) {
                    rf64DataBytes = in.read(offset + 16, 8).getLong();
                } else if (name.equals("data") && format != null) {
                    return openDataChunk(
                            file, format, offset + 8, chunkBytes == 0xFFFF_FFFFL ? rf64DataBytes : chunkBytes);
                }
                offset += 8 + chunkBytes + chunkBytes % 2;
            }
        }
        throw BadInputException.broken(file, "it has no fmt chunk followed by a data chunk");
    }

    /**
     * Opens the data chunk at {@code dataOffset}. {@code dataBytes} is 0 in a file that was never closed, which is read
     * to its end.
     */
    private static StoredRecording openDataChunk(Path file, ByteBuffer format, long dataOffset, long dataBytes) {
        int formatTag =
                format.getChar(0) == EXTENSIBLE && format.limit() >= 26 ? format.getChar(24) : format.getChar(0);
        int channelCount = Limits.checkChannelCount(file, format.getChar(2));
        double rateHz = Limits.checkRateHz(file, format.getInt(4));
        int sampleBytes = (format.getChar(14) + 7) / 8;
        if (formatTag != PCM && formatTag != FLOAT) {
            throw new BadInputException(
                    file + " is compressed (format " + formatTag + "). Save it as PCM or as floats.");
        }
        int blockAlign = format.getChar(12);
        SampleType type = SampleType.of(formatTag == FLOAT ? 'f' : sampleBytes == 1 ? 'u' : 'i', sampleBytes)
                .orElseThrow(() -> BadInputException.broken(
                        file, "its sample size of " + 8 * sampleBytes + " bits is not supported"));
        if (blockAlign != channelCount * sampleBytes) {
            throw BadInputException.broken(
                    file,
                    "block align is " + blockAlign + ", expected " + channelCount * sampleBytes + " (" + channelCount
                            + " channels x " + 8 * sampleBytes + " bits)");
        }
        long frameCount =
                dataBytes == 0 ? StoredRecording.UNKNOWN_FRAME_COUNT : dataBytes / ((long) channelCount * sampleBytes);
        return StoredRecording.openInterleaved(
                "wav", file, Encoding.of(type), channelCount, rateHz, dataOffset, frameCount);
    }
}
