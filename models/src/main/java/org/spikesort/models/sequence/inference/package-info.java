/**
 * The E-step: finds the spikes that explain a whitened signal, one local window at a time. The entry points are
 * {@link TileInference} for a {@link Tile} and {@link OnlineInference} for a growing signal.
 */
package org.spikesort.models.sequence.inference;
