/**
 * Audio input, output and signal processing for the sparse models.
 *
 * <p>{@link AudioIo} reads and writes clips, {@link AudioFrontEnd} converts them to model input, and
 * {@link AudioDenoiser} removes stationary noise.
 */
package org.spikesort.media.audio;
