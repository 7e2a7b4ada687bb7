package org.spikesort.models.sequence.template;

import java.io.Serializable;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;

/**
 * The directions in which a template's spikes differ from it, such as width and position: a few orthogonal
 * <em>modes</em>, each scaled so that its coefficient has a standard normal prior.
 */
public final class WaveformVariation implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int[] channels;
    private final int length;
    private final float[] modes;

    /** The frames of all channels, by mode and phase. */
    private final float[][][] frames;

    private final float[] energies;

    /** Creates the variation whose {@code modes} are concatenated, each with a frame for each of {@code channels}. */
    WaveformVariation(TemplateGeometry geometry, int[] channels, float[] modes) {
        this.channels = channels;
        this.modes = modes;
        length = geometry.length;
        int size = channels.length * length;
        frames = new float[modes.length / size][geometry.phaseCount][size];
        energies = new float[frames.length];
        for (int k = 0; k < frames.length; k++) {
            energies[k] = Kernels.BEST.dot(modes, k * size, modes, k * size, size);
            for (int phase = 0; phase < geometry.phaseCount; phase++) {
                for (int offset = 0; offset < size; offset += length) {
                    geometry.addDelayedFrame(modes, k * size + offset, phase, frames[k][phase], offset);
                }
            }
        }
    }

    public int getModeCount() {
        return frames.length;
    }

    /** Returns the concatenated modes, which must not be modified. */
    public float[] getModes() {
        return modes;
    }

    /**
     * Returns the posterior mean of each mode's coefficient, given the frame of {@code residual} at {@code
     * startSample}.
     */
    public float[] fitCoefficients(Signal residual, int startSample, int phase) {
        float[] coefficients = new float[frames.length];
        for (int k = 0; k < coefficients.length; k++) {
            coefficients[k] = Waveform.computeInnerProduct(residual, channels, startSample, frames[k][phase], length)
                    / (1 + energies[k]);
        }
        return coefficients;
    }

    /** Adds to {@code signal} the modes times {@code coefficients} and {@code factor}. */
    public void addTo(Signal signal, int startSample, int phase, float[] coefficients, float factor) {
        for (int k = 0; k < coefficients.length; k++) {
            Waveform.addFrames(signal, channels, startSample, frames[k][phase], length, factor * coefficients[k]);
        }
    }
}
