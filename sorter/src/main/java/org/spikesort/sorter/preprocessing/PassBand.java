package org.spikesort.sorter.preprocessing;

/** The edges of a band-pass filter. */
public record PassBand(double lowHz, double highHz) {}
