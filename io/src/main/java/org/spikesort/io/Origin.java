package org.spikesort.io;

import java.io.Serializable;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The provenance of a recording's samples.
 *
 * @param files the absolute path of every file that was read, including headers
 * @param startTime the time of the first sample; null if the files do not state it
 * @param segments in time order; together they cover the recording
 * @param notes sentences on what the reader omitted or assumed
 */
public record Origin(
        String format,
        List<String> files,
        @Nullable OffsetDateTime startTime,
        List<Segment> segments,
        List<String> notes)
        implements Serializable {
    public Origin {
        files = List.copyOf(files);
        segments = List.copyOf(segments);
        notes = List.copyOf(notes);
    }

    /** Returns an origin with no start time and no notes. */
    public static Origin of(String format, List<Path> files, List<Segment> segments) {
        return new Origin(format, files.stream().map(Origin::name).toList(), null, segments, List.of());
    }

    /** Returns the absolute path of {@code file}, as origins and segments store it. */
    public static String name(Path file) {
        return file.toAbsolutePath().toString();
    }

    /**
     * Returns {@code time} plus {@code seconds}; null if {@code time} is null, or if {@code seconds} is NaN or at least
     * 1e9 in magnitude.
     */
    public static @Nullable OffsetDateTime after(@Nullable OffsetDateTime time, double seconds) {
        return time != null && Math.abs(seconds) < 1e9 ? time.plus(Math.round(seconds * 1e6), ChronoUnit.MICROS) : null;
    }

    /** Returns a copy whose first sample is at {@code time}. */
    public Origin withStartTime(@Nullable OffsetDateTime time) {
        return new Origin(format, files, time, segments, notes);
    }

    /** Returns a copy with {@code newNotes} appended, without duplicates. */
    public Origin withNotes(List<String> newNotes) {
        return new Origin(format, files, startTime, segments, mergeDistinct(notes, newNotes));
    }

    /** Returns a copy with {@code file} appended to {@link #files}, unless it is listed already. */
    public Origin withFile(Path file) {
        return new Origin(format, mergeDistinct(files, List.of(name(file))), startTime, segments, notes);
    }

    private static List<String> mergeDistinct(List<String> first, List<String> second) {
        Set<String> merged = new LinkedHashSet<>(first);
        merged.addAll(second);
        return List.copyOf(merged);
    }
}
