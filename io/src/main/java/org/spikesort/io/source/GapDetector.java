package org.spikesort.io.source;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.Segment;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.RecordingLimits;

/** Splits a file into segments at the gaps in its timestamps. */
public final class GapDetector {
    /** The timestamp error above which a step is a gap; see {@link RecordingLimits#GAP_TOLERANCE_SAMPLES}. */
    public static final double TOLERANCE_SAMPLES = RecordingLimits.GAP_TOLERANCE_SAMPLES;

    /** The number of intervals that are always checked, so that a forward and a backward jump do not cancel out. */
    private static final int CHECKED_INTERVALS = 1024;

    private final Path file;
    private final double rateHz;
    private final LongToDoubleFunction clock;
    private final List<Segment> segments = new ArrayList<>();
    private long segmentStart;

    private GapDetector(Path file, double rateHz, LongToDoubleFunction clock) {
        this.file = file;
        this.rateHz = rateHz;
        this.clock = clock;
    }

    /**
     * Returns the segments of {@code file}. Gaps are found by bisection, so a file without gaps needs few reads.
     *
     * @param timestampCount the number of leading samples that have a timestamp
     * @param clock maps a sample index to its timestamp in seconds
     */
    public static List<Segment> findSegments(
            Path file, long sampleCount, long timestampCount, double rateHz, LongToDoubleFunction clock) {
        long last = Math.min(sampleCount, timestampCount) - 1;
        if (last < 0) {
            return List.of(new Segment(Origin.name(file), 0, sampleCount, 0, Double.NaN));
        }
        GapDetector detector = new GapDetector(file, rateHz, clock);
        long step = last / CHECKED_INTERVALS + 1;
        for (long from = 0; from < last; from += step) {
            long to = Math.min(last, from + step);
            detector.bisectInterval(from, detector.readTimestamp(from), to, detector.readTimestamp(to));
        }
        detector.endSegment(sampleCount);
        return detector.segments;
    }

    private double readTimestamp(long sample) {
        double seconds = clock.applyAsDouble(sample);
        if (!(Math.abs(seconds) < 1e11)) {
            throw BadInputException.broken(file, "the timestamp of sample " + sample + " is " + seconds + " s");
        }
        return seconds;
    }

    private void bisectInterval(long from, double fromTime, long to, double toTime) {
        if (Math.abs((toTime - fromTime) * rateHz - (double) (to - from)) <= TOLERANCE_SAMPLES) {
            return;
        }
        if (to == from + 1) {
            endSegment(to);
            return;
        }
        long middle = (from + to) / 2;
        double middleTime = readTimestamp(middle);
        bisectInterval(from, fromTime, middle, middleTime);
        bisectInterval(middle, middleTime, to, toTime);
    }

    private void endSegment(long end) {
        Limits.checkSegmentCount(file, segments.size() + 1);
        segments.add(new Segment(
                Origin.name(file), segmentStart, end - segmentStart, segmentStart, readTimestamp(segmentStart)));
        segmentStart = end;
    }
}
