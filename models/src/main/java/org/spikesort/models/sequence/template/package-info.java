/**
 * The representation of spike waveforms: {@link TemplateGeometry} holds the dimensions that all templates share,
 * {@link Waveform} one low-rank waveform, and {@link TemporalBasis} the components that give clustering features.
 */
package org.spikesort.models.sequence.template;
