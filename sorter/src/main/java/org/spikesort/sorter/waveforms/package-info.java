/**
 * Waveforms from the band-passed recording: {@code MeanWaveform} for each train, and {@code SpikeSnippets} for each
 * spike.
 */
package org.spikesort.sorter.waveforms;
