/** The thesis's DSC and iDSC experiments on one extracellular channel, listed in {@code SpikeExperiments}. */
package org.spikesort.experiments.spikes;
