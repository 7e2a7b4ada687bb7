package org.spikesort.io;

import java.io.Serializable;

/** The half-open interval of sample indices from {@code start} (inclusive) to {@code end} (exclusive). */
public record Span(long start, long end) implements Serializable {}
