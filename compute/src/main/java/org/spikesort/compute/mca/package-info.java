/**
 * Scalar and SIMD loops that only maximal causes analysis (MCA) uses: {@link org.spikesort.compute.mca.MaxAbsScorer}
 * and {@link org.spikesort.compute.mca.MaxAbsTopTwo}.
 */
package org.spikesort.compute.mca;
