package org.spikesort.io.blackrock;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.Segment;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.ConcatenatedSamples;
import org.spikesort.io.source.FileSamples;
import org.spikesort.io.source.GapDetector;
import org.spikesort.io.source.Samples;
import org.spikesort.io.source.StoredRecording;

/** Opens Blackrock's {@code .ns1} to {@code .ns6} files. A pause starts a new packet, and so a new segment. */
public final class NsxReader {
    private static final Encoding ENCODING = Encoding.of(SampleType.INT16);

    /** The timestamp rate of systems with a PTP clock, which write one frame per packet. */
    private static final double PTP_TICKS_PER_SECOND = 1e9;

    private final Path file;
    private final NsxHeader header;
    private final int channelCount;
    private final long fileBytes;
    private final int packetHeaderBytes;

    private NsxReader(Path file) {
        this.file = file;
        header = NsxHeader.read(file);
        channelCount = header.gains().length;
        fileBytes = BinaryFile.getSize(file);
        packetHeaderBytes = 5 + header.timestampBytes();
    }

    /** Opens {@code file}, of NSx version 2.1 to 3.0. */
    public static StoredRecording open(Path file) {
        return new NsxReader(file).readRecording();
    }

    private StoredRecording readRecording() {
        StoredRecording recording;
        OffsetDateTime start = header.timeOrigin();
        try (BinaryFile in = new BinaryFile(file)) {
            if (header.timestampBytes() == 0 || fileBytes < header.headerBytes() + packetHeaderBytes) {
                recording = StoredRecording.openInterleaved(
                        "blackrock",
                        file,
                        ENCODING,
                        channelCount,
                        header.rateHz(),
                        header.timestampBytes() == 0 ? header.headerBytes() : fileBytes);
            } else if (header.ticksPerSecond() == PTP_TICKS_PER_SECOND
                    && getFrameCount(readPacketHeader(in, header.headerBytes())) == 1) {
                recording = readSingleFramePackets(in);
            } else {
                recording = readPackets(in);
                double firstTimestampSeconds =
                        recording.origin().segments().get(0).clockSeconds();
                start = header.ticksPerSecond() == PTP_TICKS_PER_SECOND
                        ? start
                        : Origin.after(start, firstTimestampSeconds);
            }
        }
        return recording.withProbe(header.probe()).withGains(header.gains()).withHeader(file, start);
    }

    private ByteBuffer readPacketHeader(BinaryFile in, long offset) {
        ByteBuffer packet = in.read(offset, packetHeaderBytes);
        if (packet.get(0) != 1) {
            throw BadInputException.broken(
                    file,
                    "expected a data packet at byte " + offset + ", but its first byte is " + packet.get(0)
                            + ", not 1");
        }
        return packet;
    }

    private long getFrameCount(ByteBuffer packet) {
        return Integer.toUnsignedLong(packet.getInt(packetHeaderBytes - 4));
    }

    private double getTimestampSeconds(ByteBuffer packet) {
        return (header.timestampBytes() == 8 ? packet.getLong(1) : Integer.toUnsignedLong(packet.getInt(1)))
                / header.ticksPerSecond();
    }

    private StoredRecording readSingleFramePackets(BinaryFile in) {
        int packetBytes = packetHeaderBytes + 2 * channelCount;
        long dataBytes = fileBytes - header.headerBytes();
        Samples samples = FileSamples.ofFrames(
                file,
                ENCODING,
                channelCount,
                dataBytes / packetBytes,
                header.headerBytes() + packetHeaderBytes,
                packetBytes);
        return StoredRecording.of("blackrock", file, samples, header.rateHz())
                .withSegments(GapDetector.findSegments(
                        file,
                        dataBytes / packetBytes,
                        dataBytes / packetBytes,
                        header.rateHz(),
                        t -> getTimestampSeconds(readPacketHeader(in, header.headerBytes() + t * packetBytes))))
                .withNotes(StoredRecording.createTruncationNotes(file, dataBytes % packetBytes, "packet"));
    }

    private StoredRecording readPackets(BinaryFile in) {
        List<ConcatenatedSamples.Slice> pieces = new ArrayList<>();
        List<Segment> segments = new ArrayList<>();
        long length = 0;
        long offset = header.headerBytes();
        for (boolean truncated = false; !truncated && offset + packetHeaderBytes <= fileBytes; ) {
            ByteBuffer packet = readPacketHeader(in, offset);
            offset += packetHeaderBytes;
            long availableFrames = (fileBytes - offset) / (2L * channelCount);
            // A packet that was never closed has a frame count of 0, and extends to the end of the file.
            boolean unclosed = getFrameCount(packet) == 0
                    && availableFrames > 0
                    && !isPacketStart(in, offset, getTimestampSeconds(packet));
            truncated = unclosed || getFrameCount(packet) > availableFrames;
            long frameCount = truncated ? availableFrames : getFrameCount(packet);
            Limits.checkSegmentCount(file, pieces.size() + 1);
            pieces.add(ConcatenatedSamples.Slice.of(
                    FileSamples.ofInterleaved(file, ENCODING, channelCount, frameCount, offset)));
            segments.add(new Segment(Origin.name(file), length, frameCount, length, getTimestampSeconds(packet)));
            length += frameCount;
            offset += 2L * channelCount * frameCount;
        }
        if (length > 0) {
            segments.removeIf(segment -> segment.samples() == 0);
        }
        return StoredRecording.of("blackrock", file, ConcatenatedSamples.of(channelCount, pieces), header.rateHz())
                .withSegments(segments)
                .withNotes(StoredRecording.createTruncationNotes(file, fileBytes - offset, "frame"));
    }

    /**
     * Returns whether {@code offset} starts a packet that fits in the file and lies within a day of
     * {@code previousSeconds}.
     */
    private boolean isPacketStart(BinaryFile in, long offset, double previousSeconds) {
        if (offset + packetHeaderBytes > fileBytes) {
            return false;
        }
        ByteBuffer packet = in.read(offset, packetHeaderBytes);
        return packet.get(0) == 1
                && Math.abs(getTimestampSeconds(packet) - previousSeconds) < 86_400
                && 2L * channelCount * getFrameCount(packet) <= fileBytes - offset;
    }
}
