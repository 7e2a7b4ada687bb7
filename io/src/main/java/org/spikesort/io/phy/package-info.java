/**
 * Directories of the curation program phy. {@link PhyWriter} writes one, {@link PhySpikes} reads its curated spikes,
 * and {@link PhyDirectory} also reads its templates and recording.
 */
package org.spikesort.io.phy;
