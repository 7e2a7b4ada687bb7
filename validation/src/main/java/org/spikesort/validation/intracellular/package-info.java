/**
 * Scores a sorting against a simultaneous intracellular recording.
 *
 * <p>{@link IntracellularSpikes} detects the ground-truth spikes, {@link PairedScore} scores them, and {@link Henze}
 * runs both on the hc-1 data set.
 */
package org.spikesort.validation.intracellular;
