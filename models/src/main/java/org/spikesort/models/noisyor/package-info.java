/**
 * The noisy-OR model for binary data.
 *
 * <p>{@link NoisyOr#of} returns the model family.
 */
package org.spikesort.models.noisyor;
