/**
 * A low-rank Gaussian mixture over groups of points, for denoising. {@link LowRankGmmEm} trains a {@link LowRankGmm} on
 * {@link CentredGroups}.
 */
package org.spikesort.models.mixture;
