package org.spikesort.io.source;

import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Segment;
import org.spikesort.io.Span;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.Encoding;

/**
 * The file-backed {@link Recording} that every reader returns.
 *
 * @param gainUv microvolts per count; NaN if unknown
 * @param delays each channel's {@link #delaySamples}; empty if all are zero
 */
public record StoredRecording(
        Samples source, double rateHz, double gainUv, Probe probe, Origin origin, List<Span> excluded, double[] delays)
        implements Recording {
    /** Creates a recording with no excluded spans and no delays. */
    public StoredRecording(Samples source, double rateHz, double gainUv, Probe probe, Origin origin) {
        this(source, rateHz, gainUv, probe, origin, List.of(), new double[0]);
    }

    /** The frame count to pass if no header states one: all frames up to the end of the file. */
    public static final long UNKNOWN_FRAME_COUNT = Long.MAX_VALUE;

    /**
     * Opens the interleaved frames from byte {@code dataOffset} to the end of {@code file}. All channels are neural,
     * and the gain is unknown.
     */
    public static StoredRecording openInterleaved(
            String format, Path file, Encoding encoding, int channels, double rateHz, long dataOffset) {
        return openInterleaved(format, file, encoding, channels, rateHz, dataOffset, UNKNOWN_FRAME_COUNT);
    }

    /** Opens {@code frames} interleaved frames at byte {@code dataOffset}. A truncated file gives fewer, and a note. */
    public static StoredRecording openInterleaved(
            String format, Path file, Encoding encoding, int channels, double rateHz, long dataOffset, long frames) {
        if (frames < 0) {
            throw BadInputException.broken(file, "its header states " + frames + " samples");
        }
        long bytes = Math.max(0, BinaryFile.getSize(file) - dataOffset);
        int frameBytes = channels * encoding.type().bytes();
        long storedFrames = bytes / frameBytes;
        Samples samples =
                FileSamples.ofInterleaved(file, encoding, channels, Math.min(storedFrames, frames), dataOffset);
        StoredRecording recording = of(format, file, samples, rateHz);
        if (frames == UNKNOWN_FRAME_COUNT) {
            return recording.withNotes(createTruncationNotes(file, bytes % frameBytes, "frame"));
        }
        String note = file.getFileName() + " is cut off: it holds " + storedFrames + " of its " + frames + " samples.";
        return recording.withNotes(frames > storedFrames ? List.of(note) : List.of());
    }

    /** Wraps {@code samples} as one segment with no gain or clock, in which all channels are neural. */
    public static StoredRecording of(String format, Path file, Samples samples, double rateHz) {
        Segment segment = new Segment(Origin.name(file), 0, samples.length(), 0, Double.NaN);
        Origin origin = Origin.of(format, List.of(file), List.of(segment));
        return new StoredRecording(samples, rateHz, Double.NaN, Probe.unlocated(samples.channels()), origin);
    }

    /**
     * Returns the note for a {@code file} that ends within a frame, block or record; empty if {@code trailingBytes} is
     * 0.
     */
    public static List<String> createTruncationNotes(Path file, long trailingBytes, String unit) {
        return trailingBytes == 0
                ? List.of()
                : List.of(file.getFileName() + " is cut off within a " + unit + ": its last " + trailingBytes
                        + " bytes were left out.");
    }

    /** Returns a copy with the gain {@code uvPerCount} on all channels. */
    public StoredRecording withGain(double uvPerCount) {
        return new StoredRecording(source, rateHz, uvPerCount, probe, origin, excluded, delays);
    }

    /**
     * Returns a copy whose neural channels are rescaled to the median magnitude of their {@code gains}, in microvolts
     * per count. A negative gain inverts its channel, and NaN on any neural channel leaves the gain unknown.
     */
    public StoredRecording withGains(double[] gains) {
        int[] neural = probe.channels();
        double[] magnitudes = Arrays.stream(neural)
                .mapToDouble(c -> Math.abs(gains[c]))
                .sorted()
                .toArray();
        if (magnitudes.length == 0 || Double.isNaN(magnitudes[magnitudes.length - 1])) {
            return this;
        }
        double medianGain = magnitudes[magnitudes.length / 2];
        float[] factors = new float[channels()];
        Arrays.fill(factors, 1);
        for (int channel : neural) {
            factors[channel] = (float) (Limits.checkGain(Path.of(origin.files().get(0)), gains[channel]) / medianGain);
        }
        return new StoredRecording(
                ScaledSamples.of(source, factors), rateHz, medianGain, probe, origin, excluded, delays);
    }

    /** Returns a copy that lists {@code file} as read, and starts at {@code startTime} unless that is null. */
    public StoredRecording withHeader(Path file, @Nullable OffsetDateTime startTime) {
        return withOrigin(origin.withFile(file).withStartTime(startTime == null ? origin.startTime() : startTime));
    }

    /** Returns a copy with the given {@code segments}. */
    public StoredRecording withSegments(List<Segment> segments) {
        return withOrigin(new Origin(origin.format(), origin.files(), origin.startTime(), segments, origin.notes()));
    }

    /** Returns a copy with {@code newProbe} as its neural channels, groups and positions. */
    public StoredRecording withProbe(Probe newProbe) {
        return new StoredRecording(source, rateHz, gainUv, newProbe, origin, excluded, delays);
    }

    private StoredRecording withOrigin(Origin newOrigin) {
        return new StoredRecording(source, rateHz, gainUv, probe, newOrigin, excluded, delays);
    }

    /** Returns a copy with {@code notes} appended. */
    public StoredRecording withNotes(List<String> notes) {
        return withOrigin(origin.withNotes(notes));
    }

    /** Returns a copy that excludes {@code spans}, which must be disjoint and in time order. */
    public StoredRecording withExcluded(List<Span> spans) {
        return new StoredRecording(source, rateHz, gainUv, probe, origin, spans, delays);
    }

    /** Returns a copy in which each channel's {@link #delaySamples} is taken from {@code channelDelays}. */
    public StoredRecording withDelays(double[] channelDelays) {
        return new StoredRecording(source, rateHz, gainUv, probe, origin, excluded, channelDelays);
    }

    @Override
    public int channels() {
        return source.channels();
    }

    @Override
    public long samples() {
        return source.length();
    }

    @Override
    public OptionalDouble uvPerCount() {
        return Double.isNaN(gainUv) ? OptionalDouble.empty() : OptionalDouble.of(gainUv);
    }

    @Override
    public double delaySamples(int channel) {
        return delays.length == 0 ? 0 : delays[channel];
    }

    @Override
    public Encoding encoding() {
        return source.encoding();
    }

    @Override
    public void read(long start, int count, int[] channels, float[] out, int outOffset) {
        Objects.checkFromIndexSize(start, count, samples());
        for (int channel : channels) {
            Objects.checkIndex(channel, channels());
        }
        if (count > 0 && channels.length > 0) {
            source.read(start, count, channels, out, outOffset, channels.length);
        }
    }
}
