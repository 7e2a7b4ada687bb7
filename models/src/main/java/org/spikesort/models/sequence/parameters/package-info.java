/**
 * The tuned constants of convolutional iDSC, as validated records that {@link IdscParameters} gathers. The algorithms
 * read them from their {@code TemplateGeometry}, never from {@code DEFAULT}.
 *
 * <p>The signal is whitened: a name that ends in {@code Sd} is a norm or a sample value in noise standard deviations,
 * and a {@code SquaredNorm} or {@code SquaredDistance} is in noise variances.
 */
package org.spikesort.models.sequence.parameters;
