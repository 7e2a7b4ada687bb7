/**
 * Image input, output, training patches and restoration.
 *
 * <p>{@link ImageFiles} reads and writes images; {@link PatchSample}, {@link TransformedPairs} and {@link Norb} provide
 * training data; {@link ImageDenoiser}, {@link Inpainter} and {@link SparseRestorer} restore images.
 */
package org.spikesort.media.image;
