package org.spikesort.models.sparse;

/** Infers the posterior of one point at a time. Instances are not thread-safe. */
public interface SparseEncoder {
    /** The posterior of a point, in which NaN is a missing value. */
    PosteriorSummary encode(float[] point);
}
