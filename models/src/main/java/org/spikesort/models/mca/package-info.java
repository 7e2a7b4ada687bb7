/**
 * Maximal causes analysis (MCA), with binary or Gaussian values.
 *
 * <p>{@link Mca#of} and {@link Mca#withSlab} return the model families.
 */
package org.spikesort.models.mca;
