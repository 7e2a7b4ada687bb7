package org.spikesort.io.check;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.FileSamples;

/**
 * Validates the stated sample type and channel count of a raw file against a chunk from its middle. It warns only on
 * clear evidence.
 */
public final class LayoutCheck {
    private static final int MIN_VALUES = 1 << 12;
    private static final int DEFAULT_VALUES = 1 << 15;
    private static final int MAX_VALUES = 1 << 18;
    private static final int TARGET_FRAMES = 512;

    /** A multiple of every sample type's size, so that the chunk is aligned for any type. */
    private static final int ALIGNMENT = 24;

    private LayoutCheck() {}

    /** Returns a warning if the sample type, byte order or channel count of {@code samples} appears to be wrong. */
    public static Optional<String> findWarning(FileSamples samples) {
        Path file = Path.of(samples.file());
        SampleType statedType = samples.encoding().type();
        long storedBytes = BinaryFile.getSize(file) - samples.dataOffset();
        long requestedBytes = Math.min(MAX_VALUES, Math.max(DEFAULT_VALUES, TARGET_FRAMES * samples.channels()))
                * (long) statedType.bytes();
        int chunkBytes = (int) Math.min(requestedBytes, storedBytes);
        if (chunkBytes < MIN_VALUES * statedType.bytes()) {
            return Optional.empty();
        }
        long chunkOffset = (storedBytes - chunkBytes) / 2 / ALIGNMENT * ALIGNMENT;
        ByteBuffer bytes;
        try (BinaryFile in = new BinaryFile(file)) {
            bytes = in.read(samples.dataOffset() + chunkOffset, chunkBytes);
        }
        Optional<SampleType> detectedType = SampleTypeDetector.detectOtherType(statedType, bytes);
        if (detectedType.isPresent()) {
            return Optional.of("The samples of " + file + " do not look like " + statedType + ", but like "
                    + detectedType.get() + ". Try --dtype " + detectedType.get() + ".");
        } else if (statedType.bytes() == 2 && SampleTypeDetector.isByteSwapped(bytes)) {
            return Optional.of("The samples of " + file
                    + " look big-endian. Swap their bytes first, as dd conv=swab does," + " or check --header-bytes.");
        }
        float[] values = new float[chunkBytes / statedType.bytes()];
        for (int i = 0; i < values.length; i++) {
            float value = (float) statedType.get(bytes, i * statedType.bytes());
            values[i] = Float.isFinite(value) ? value : 0;
        }
        int estimatedCount = new ChannelCountEstimator(values, chunkOffset / statedType.bytes())
                .estimateChannelCount(samples.channels());
        return estimatedCount == samples.channels()
                ? Optional.empty()
                : Optional.of("The samples of " + file + " do not look like " + formatChannelCount(samples.channels())
                        + ", but like " + formatChannelCount(estimatedCount) + ". Try --n-channels " + estimatedCount
                        + ", or correct the file's description.");
    }

    private static String formatChannelCount(int count) {
        return count + (count == 1 ? " channel" : " channels");
    }
}
