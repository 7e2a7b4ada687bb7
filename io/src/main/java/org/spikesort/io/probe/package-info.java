/**
 * Probe geometry. {@code ProbeFiles} reads every supported probe format, {@code ProbeInterface} writes one, and
 * {@code Neuropixels} holds the electrode grids of imec's probes.
 */
package org.spikesort.io.probe;
