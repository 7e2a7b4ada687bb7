package org.spikesort.io;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * The samples from {@code start} (inclusive) to {@code end} (exclusive), which the sorter masked for {@code reason}.
 */
public record MaskedSpan(long start, long end, Reason reason) implements Serializable {
    /** The cause of a mask. */
    public enum Reason {
        /** The samples hold no usable signal. */
        MISSING_DATA,
        /** A brief artefact, such as a stimulation pulse. */
        PULSE_ARTEFACT,
        /** A prolonged artefact, such as muscle activity. */
        SUSTAINED_ARTEFACT;

        /** Returns the token that is written to the results. */
        public String toText() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Span toSpan() {
        return new Span(start, end);
    }

    /**
     * Clips {@code spans} to {@code [0, sampleCount)}, merges those of equal reason that touch or overlap, and returns
     * them in order of their starts. Spans of different reasons may overlap.
     */
    public static List<MaskedSpan> mergeByReason(Collection<MaskedSpan> spans, long sampleCount) {
        List<MaskedSpan> merged = new ArrayList<>();
        for (Reason reason : Reason.values()) {
            List<Span> selected = spans.stream()
                    .filter(span -> span.reason() == reason)
                    .map(MaskedSpan::toSpan)
                    .toList();
            for (Span span : Spans.union(selected, sampleCount)) {
                merged.add(new MaskedSpan(span.start(), span.end(), reason));
            }
        }
        merged.sort(Comparator.comparingLong(MaskedSpan::start));
        return List.copyOf(merged);
    }
}
