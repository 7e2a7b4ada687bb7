/**
 * Compares sorted spikes with ground truth.
 *
 * <p>{@link Scorer} computes a {@link Score}. {@link TruthFile} and {@link SortedSpikes} read its inputs.
 */
package org.spikesort.validation.scoring;
