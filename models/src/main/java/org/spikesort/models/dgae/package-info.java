/**
 * The deep gated autoencoder, which encodes the transformation between two images. {@link DgaeTrainer} trains a
 * {@link Dgae}, which combines a {@link Pca} of each image with a {@link GatedAutoencoder}.
 */
package org.spikesort.models.dgae;
