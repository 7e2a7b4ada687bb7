/**
 * Statistics that several modules share: {@link org.spikesort.compute.statistics.Quantiles}, spike pair counts by lag
 * in {@link org.spikesort.compute.statistics.Correlogram}, and the cosine similarity of a
 * {@link org.spikesort.compute.statistics.MultichannelWaveform}.
 */
package org.spikesort.compute.statistics;
