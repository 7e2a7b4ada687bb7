/**
 * The gated autoencoder on image pairs, and its experiments. The entry points are {@code DgaePairs}, {@code DgaeFit},
 * {@code DgaeUse} and {@code SavedDgae}.
 */
package org.spikesort.experiments.dgae;
