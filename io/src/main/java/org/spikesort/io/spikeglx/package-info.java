/** Reads SpikeGLX recordings with their Neuropixels geometry. The entry point is {@link SpikeGlxReader}. */
package org.spikesort.io.spikeglx;
