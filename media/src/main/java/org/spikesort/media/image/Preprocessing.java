package org.spikesort.media.image;

/** The preprocessing of training patches. */
public enum Preprocessing {
    /** Subtracts each patch's mean, and whitens on the principal axes that hold 95% of the variance. */
    ZCA,
    /** Filters by a difference of Gaussians of 1 and 3 pixels, and scales the patches to a variance of 1. */
    DOG,
    /** Leaves values unchanged, from 0 for black to 1 for white. */
    NONE
}
