package org.spikesort.io.array;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.ChannelStackedSamples;
import org.spikesort.io.source.FileSamples;
import org.spikesort.io.source.Samples;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.Json;

/** Opens array files as recordings: NumPy's {@code .npy} and MountainSort's {@code .mda}. */
public final class ArrayReader {
    /** The {@code .mda} sample types, in the order of their type codes -2, -3 and so on. */
    private static final List<SampleType> MDA_TYPES = List.of(
            SampleType.UINT8,
            SampleType.FLOAT32,
            SampleType.INT16,
            SampleType.INT32,
            SampleType.UINT16,
            SampleType.FLOAT64,
            SampleType.UINT32);

    private ArrayReader() {}

    /** Opens a {@code .npy} file. The longer axis is time, unless {@code channelCount} identifies the channel axis. */
    public static StoredRecording openNpy(Path file, @Nullable Double rateHz, @Nullable Integer channelCount) {
        NpyHeader header = NpyHeader.read(file);
        if (header.shape().length < 1 || header.shape().length > 2) {
            throw new BadInputException(
                    file + " has " + header.shape().length + " dimensions. Save it as samples by channels.");
        }
        long rows = header.shape()[0];
        long columns = header.shape().length == 1 ? 1 : header.shape()[1];
        boolean rowIsChannel = header.shape().length == 2
                && (channelCount == null ? rows < columns : rows == channelCount && columns != channelCount);
        int fileChannelCount = Limits.checkChannelCount(file, rowIsChannel ? rows : columns);
        long length = rowIsChannel ? columns : rows;
        Encoding encoding = header.getEncoding(file);
        if (rowIsChannel == header.fortranOrder() || fileChannelCount == 1) {
            return StoredRecording.openInterleaved(
                    "npy", file, encoding, fileChannelCount, requireRate(file, rateHz), header.dataOffset(), length);
        }
        int sampleBytes = encoding.type().bytes();
        if ((double) fileChannelCount * length * sampleBytes > BinaryFile.getSize(file) - header.dataOffset()) {
            throw BadInputException.broken(file, "it ends before its last channel does");
        }
        List<Samples> channelSources = new ArrayList<>();
        for (int c = 0; c < fileChannelCount; c++) {
            channelSources.add(FileSamples.ofInterleaved(
                    file, encoding, 1, length, header.dataOffset() + c * length * sampleBytes));
        }
        return StoredRecording.of(
                "npy", file, new ChannelStackedSamples(channelSources, length), requireRate(file, rateHz));
    }

    /** Opens an {@code .mda} file. If {@code rateHz} is null, it is read from a sibling {@code params.json}. */
    public static StoredRecording openMda(Path file, @Nullable Double rateHz) {
        int dimensions = BinaryFile.readHead(file, 12).getInt(8);
        // A negative dimension count means that the axis sizes are 64-bit integers.
        int dataOffset = dimensions < 0 ? 28 : 20;
        ByteBuffer header = BinaryFile.readHead(file, dataOffset);
        long typeIndex = -2L - header.getInt(0);
        if (typeIndex < 0
                || typeIndex >= MDA_TYPES.size()
                || Math.abs(dimensions) != 2
                || header.getInt(4) != MDA_TYPES.get((int) typeIndex).bytes()) {
            throw BadInputException.broken(
                    file, "its header is not that of a two-dimensional .mda array of real numbers");
        }
        int channelCount = Limits.checkChannelCount(file, dimensions < 0 ? header.getLong(12) : header.getInt(12));
        long length = dimensions < 0 ? header.getLong(20) : Integer.toUnsignedLong(header.getInt(16));
        Path params = file.resolveSibling("params.json");
        boolean hasParams = rateHz == null && Files.isRegularFile(params);
        double rate = hasParams
                ? Limits.checkRateHz(params, Json.read(params).get("samplerate").asNumber())
                : requireRate(file, rateHz);
        StoredRecording recording = StoredRecording.openInterleaved(
                "mda", file, Encoding.of(MDA_TYPES.get((int) typeIndex)), channelCount, rate, dataOffset, length);
        return hasParams ? recording.withHeader(params, null) : recording;
    }

    private static double requireRate(Path file, @Nullable Double rateHz) {
        if (rateHz == null) {
            throw new BadInputException(file + " does not state its sampling rate. Give it with --rate HZ.");
        }
        return rateHz;
    }
}
