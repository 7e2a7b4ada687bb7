/**
 * Sample sources and linear filters. {@link org.spikesort.filters.linear.BandPass} reads a {@link
 * org.spikesort.filters.linear.SampleSource}; {@link org.spikesort.filters.linear.SpatiotemporalFilter} is the FIR
 * filter behind alignment, motion correction and whitening.
 */
package org.spikesort.filters.linear;
