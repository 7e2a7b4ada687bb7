/**
 * Spike-and-slab sparse coding (GSC).
 *
 * <p>{@link Gsc#of} returns the model family.
 */
package org.spikesort.models.gsc;
