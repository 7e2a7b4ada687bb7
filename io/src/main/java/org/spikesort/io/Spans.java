package org.spikesort.io;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Set operations on lists of sample spans. */
public final class Spans {
    private Spans() {}

    /** Returns the union of {@code spans} clipped to {@code [0, sampleCount)}, disjoint and in time order. */
    public static List<Span> union(Collection<Span> spans, long sampleCount) {
        return union(spans, 0, sampleCount);
    }

    /** Returns the union of {@code spans} clipped to {@code [from, to)}, disjoint and in time order. */
    public static List<Span> union(Collection<Span> spans, long from, long to) {
        List<Span> sorted = new ArrayList<>(spans);
        sorted.sort(Comparator.comparingLong(Span::start));
        List<Span> union = new ArrayList<>();
        for (Span span : sorted) {
            long start = Math.max(from, span.start());
            long end = Math.min(to, span.end());
            if (!union.isEmpty() && start <= union.getLast().end()) {
                Span last = union.removeLast();
                start = last.start();
                end = Math.max(end, last.end());
            }
            if (start < end) {
                union.add(new Span(start, end));
            }
        }
        return union;
    }

    /** Returns the number of samples in {@code [from, to)} that lie in any of {@code spans}. */
    public static long covered(Collection<Span> spans, long from, long to) {
        long sampleCount = 0;
        for (Span span : union(spans, from, to)) {
            sampleCount += span.end() - span.start();
        }
        return sampleCount;
    }

    /**
     * Maps {@code keptIndex}, an index among the samples outside {@code spans}, to its index in the recording. The
     * spans must be disjoint and in time order.
     */
    public static long skipping(List<Span> spans, long keptIndex) {
        long sample = keptIndex;
        for (Span span : spans) {
            sample += span.start() <= sample ? span.end() - span.start() : 0;
        }
        return sample;
    }

    /** Returns the spans of {@code [0, sampleCount)} that none of {@code spans} covers. */
    public static List<Span> complement(Collection<Span> spans, long sampleCount) {
        List<Span> uncovered = new ArrayList<>();
        long from = 0;
        for (Span span : union(spans, sampleCount)) {
            uncovered.add(new Span(from, span.start()));
            from = span.end();
        }
        uncovered.add(new Span(from, sampleCount));
        return union(uncovered, sampleCount);
    }
}
