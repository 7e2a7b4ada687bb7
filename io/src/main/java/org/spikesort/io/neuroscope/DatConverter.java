package org.spikesort.io.neuroscope;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Segment;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.io.Timeline;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.probe.ProbeInterface;
import org.spikesort.io.results.ResultTables;

/** Copies a recording's neural channels to a {@code .dat} file with its {@code .xml}. */
public final class DatConverter {
    private static final int TILE_VALUES = 1 << 18;

    private DatConverter() {}

    /**
     * The {@code columns} and {@code span} of {@code source}, multiplied by {@code factor}, with channels renumbered
     * from 0.
     */
    private record ScaledView(Recording source, int[] columns, Span span, float factor) implements Recording {
        @Override
        public int channels() {
            return columns.length;
        }

        @Override
        public double rateHz() {
            return source.rateHz();
        }

        @Override
        public long samples() {
            return span.end() - span.start();
        }

        @Override
        public OptionalDouble uvPerCount() {
            return source.uvPerCount().stream().map(gain -> gain / factor).findFirst();
        }

        @Override
        public Probe probe() {
            List<Probe.Contact> contacts = new ArrayList<>();
            for (Probe.Contact contact : source.probe().contacts()) {
                contacts.add(new Probe.Contact(contacts.size(), contact.group(), contact.xUm(), contact.yUm()));
            }
            return new Probe(contacts, source.probe().located());
        }

        @Override
        public void read(long start, int count, int[] channels, float[] out, int offset) {
            source.read(
                    span.start() + start,
                    count,
                    Arrays.stream(channels).map(c -> columns[c]).toArray(),
                    out,
                    offset);
            for (int i = offset; factor != 1 && i < offset + count * channels.length; i++) {
                out[i] *= factor;
            }
        }
    }

    /**
     * The peak magnitude of the samples, whether all finite ones are int16 values, and the number of non-finite ones.
     */
    private static final class ValueRange {
        float peak;
        boolean fitsInt16 = true;
        long nonFiniteCount;

        void add(float[] values, int count) {
            for (int i = 0; i < count; i++) {
                float value = values[i];
                if (Float.isFinite(value)) {
                    peak = Math.abs(value) > peak ? Math.abs(value) : peak;
                    // Inverting the int16 minimum gives 32768, which exceeds the maximum by one.
                    fitsInt16 &= value == (int) value && Math.abs(value) <= Short.MAX_VALUE + 1;
                } else {
                    nonFiniteCount++;
                }
            }
        }
    }

    /**
     * Writes {@code recording} to {@code dat}, from its first to its last non-excluded sample. If all values are
     * integers in the int16 range they are unchanged; otherwise they are scaled to fill that range. Contact positions
     * are written to {@code <stem>.probe.json}, and segments to {@code <stem>.segments.csv}.
     *
     * @return notes for the user on scaling, non-finite values and removed gaps
     */
    public static List<String> convert(Recording recording, Path dat, boolean overwrite) {
        if (!FileNames.getExtension(dat).matches("dat|bin|raw")) {
            throw new BadInputException(
                    dat + " has an unsupported extension for the output. Give a name that ends in .dat.");
        }
        Path probeFile = ProbeInterface.getSidecarPath(dat);
        Path segmentsFile = FileNames.withExtension(dat, "segments.csv");
        List<Path> inputs = recording.origin().files().stream().map(Path::of).toList();
        for (Path output : List.of(dat, DatWriter.getXmlPath(dat), probeFile, segmentsFile)) {
            AtomicOutput.requireWritableFile(output, overwrite, inputs);
        }
        List<Span> includedSpans = Spans.complement(recording.excluded(), recording.samples());
        Span span = includedSpans.isEmpty()
                ? new Span(0, 0)
                : new Span(
                        includedSpans.getFirst().start(),
                        includedSpans.getLast().end());
        int[] columns = recording.probe().channels();
        ValueRange range = measureRange(recording, columns, span);
        ScaledView view = new ScaledView(recording, columns, span, range.fitsInt16 ? 1 : Short.MAX_VALUE / range.peak);
        DatWriter.write(view, dat);

        List<String> notes = new ArrayList<>();
        if (!range.fitsInt16) {
            notes.add("The samples are not whole 16-bit counts, so they were multiplied by " + view.factor()
                    + " and rounded.");
        }
        if (range.nonFiniteCount > 0) {
            notes.add(range.nonFiniteCount
                    + " values are not finite. NaN became 0, and infinity was clipped to the int16 range.");
        }
        try {
            Files.deleteIfExists(probeFile);
            Files.deleteIfExists(segmentsFile);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot replace " + e.getMessage(), e);
        }
        if (view.probe().located()) {
            ProbeInterface.write(view.probe(), probeFile);
        }
        List<Segment> segments = clipSegments(recording, span);
        if (segments.size() > 1) {
            Timeline timeline = new Timeline(segments, recording.rateHz());
            AtomicOutput.write(segmentsFile, path -> ResultTables.writeSegments(segments, timeline, path));
            notes.add("A .dat file has no gaps: " + segmentsFile.getFileName() + " tells where its " + segments.size()
                    + " segments came from.");
        }
        return notes;
    }

    private static ValueRange measureRange(Recording recording, int[] columns, Span span) {
        ValueRange range = new ValueRange();
        int tileFrames = Math.max(1, TILE_VALUES / columns.length);
        float[] values = new float[tileFrames * columns.length];
        for (long start = span.start(); start < span.end(); start += tileFrames) {
            int frameCount = (int) Math.min(tileFrames, span.end() - start);
            recording.read(start, frameCount, columns, values, 0);
            range.add(values, frameCount * columns.length);
        }
        return range;
    }

    private static List<Segment> clipSegments(Recording recording, Span span) {
        List<Segment> segments = new ArrayList<>();
        for (Segment segment : recording.origin().segments()) {
            long start = Math.max(segment.start(), span.start());
            long samples = Math.min(segment.end(), span.end()) - start;
            long skippedSamples = start - segment.start();
            if (samples > 0) {
                segments.add(new Segment(
                        segment.file(),
                        start - span.start(),
                        samples,
                        segment.fileSample() + skippedSamples,
                        segment.clockSeconds() + skippedSamples / recording.rateHz()));
            }
        }
        return segments;
    }
}
