package org.spikesort.io.source;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.Recording;
import org.spikesort.io.Segment;
import org.spikesort.io.Span;
import org.spikesort.io.files.Limits;
import org.spikesort.io.text.Text;

/** Concatenates recordings in time, and finds the discontinuities between segments. */
public final class RecordingConcatenator {
    /** The margin excluded on each side of a discontinuity: one spike's length, and the filter's step response. */
    private static final double DISCONTINUITY_MARGIN_SECONDS = 0.002;

    private static final int STEP_WINDOW_FRAMES = 32;

    private RecordingConcatenator() {}

    /** Concatenates {@code parts}, which must have the same channels, probe and sampling rate. */
    public static StoredRecording concatenate(List<StoredRecording> parts) {
        StoredRecording first = parts.get(0);
        if (parts.size() == 1) {
            return first;
        }
        List<ConcatenatedSamples.Slice> slices = new ArrayList<>();
        List<Segment> segments = new ArrayList<>();
        Set<String> files = new LinkedHashSet<>();
        Set<String> notes = new LinkedHashSet<>();
        Map<String, String> seen = new HashMap<>();
        long start = 0;
        for (StoredRecording part : parts) {
            checkCompatible(first, part);
            checkNotDuplicate(part, seen);
            float[] factors = new float[part.channels()];
            Arrays.fill(factors, Double.isNaN(first.gainUv()) ? 1 : (float) (part.gainUv() / first.gainUv()));
            slices.add(ConcatenatedSamples.Slice.of(ScaledSamples.of(part.source(), factors)));
            for (Segment segment : part.origin().segments()) {
                if (segment.samples() > 0) {
                    segments.add(new Segment(
                            segment.file(),
                            start + segment.start(),
                            segment.samples(),
                            segment.fileSample(),
                            segment.clockSeconds()));
                }
            }
            Limits.checkSegmentCount(Path.of(getFirstFile(part)), segments.size());
            files.addAll(part.origin().files());
            notes.addAll(part.origin().notes());
            start += part.samples();
        }
        if (segments.isEmpty()) {
            return first;
        }
        Origin origin = new Origin(
                first.origin().format(), List.copyOf(files), first.origin().startTime(), segments, List.copyOf(notes));
        return new StoredRecording(
                        ConcatenatedSamples.of(first.channels(), slices),
                        first.rateHz(),
                        first.gainUv(),
                        first.probe(),
                        origin)
                .withDelays(first.delays());
    }

    private static String getFirstFile(Recording part) {
        return part.origin().segments().get(0).file();
    }

    private static void checkCompatible(StoredRecording first, StoredRecording part) {
        String difference = "";
        if (part.channels() != first.channels()) {
            difference = "they have " + first.channels() + " and " + part.channels() + " channels";
        } else if (Math.abs(part.rateHz() / first.rateHz() - 1) > 1e-5) {
            difference = "their rates are " + Text.formatNumber(first.rateHz()) + " and "
                    + Text.formatNumber(part.rateHz()) + " Hz";
        } else if (!part.probe().equals(first.probe())) {
            difference = "their neural channels, groups or positions differ";
        } else if (Double.isNaN(part.gainUv()) != Double.isNaN(first.gainUv())) {
            difference = "only one of them states its gain";
        }
        if (!difference.isEmpty()) {
            throw new BadInputException(getFirstFile(first) + " and " + getFirstFile(part)
                    + " cannot be sorted as one: " + difference + ". Sort them separately.");
        }
    }

    /** Rejects a file that is given twice, and streams that were recorded simultaneously, such as two probes. */
    private static void checkNotDuplicate(Recording part, Map<String, String> seen) {
        Origin origin = part.origin();
        String earlier = seen.put(Path.of(getFirstFile(part)).normalize().toString(), getFirstFile(part));
        if (earlier == null && origin.startTime() != null) {
            earlier = seen.put(
                    origin.startTime() + " "
                            + Math.round(origin.segments().get(0).clockSeconds()),
                    getFirstFile(part));
        }
        if (earlier != null) {
            throw new BadInputException(
                    earlier + " and " + getFirstFile(part) + " cover the same time, so one cannot follow"
                            + " the other. Name each file once, and sort different probes separately.");
        }
    }

    /** Returns a span around each segment boundary at which the clock jumps or, without a clock, the signal does. */
    public static List<Span> findDiscontinuities(Recording recording) {
        List<Segment> segments = recording.origin().segments();
        long margin = (long) Math.ceil(DISCONTINUITY_MARGIN_SECONDS * recording.rateHz());
        List<Span> discontinuities = new ArrayList<>();
        for (int i = 1; i < segments.size(); i++) {
            long boundary = segments.get(i).start();
            double gap = segments.get(i - 1).gapSeconds(segments.get(i), recording.rateHz());
            if (Double.isNaN(gap)
                    ? hasSignalJump(recording, boundary)
                    : Math.abs(gap) * recording.rateHz() > GapDetector.TOLERANCE_SAMPLES) {
                discontinuities.add(new Span(boundary - margin, boundary + margin));
            }
        }
        return discontinuities;
    }

    /** Returns whether any channel's step into sample {@code boundary} exceeds twice its largest nearby step. */
    private static boolean hasSignalJump(Recording recording, long boundary) {
        long from = Math.max(0, boundary - STEP_WINDOW_FRAMES);
        int frames = (int) (Math.min(recording.samples(), boundary + STEP_WINDOW_FRAMES) - from);
        int[] channels = recording.probe().channels();
        float[] values = new float[frames * channels.length];
        recording.read(from, frames, channels, values, 0);
        for (int c = 0; c < channels.length; c++) {
            float boundaryStep = 0;
            float maxNearbyStep = 0;
            for (int t = 1; t < frames; t++) {
                float step = Math.abs(values[t * channels.length + c] - values[(t - 1) * channels.length + c]);
                boundaryStep = from + t == boundary ? step : boundaryStep;
                maxNearbyStep = from + t == boundary ? maxNearbyStep : Math.max(maxNearbyStep, step);
            }
            if (boundaryStep > 2 * maxNearbyStep) {
                return true;
            }
        }
        return false;
    }
}
