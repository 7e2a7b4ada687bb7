/**
 * Noise estimation and what is fitted to it: {@link org.spikesort.filters.noise.NoiseEstimator}, {@link
 * org.spikesort.filters.noise.CommonReference}, {@link org.spikesort.filters.noise.Whitening} and {@link
 * org.spikesort.filters.noise.ArtefactDetector}.
 */
package org.spikesort.filters.noise;
