package org.spikesort.models.sequence.template;

import java.io.Serializable;
import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.linear.TruncatedSvd;

/**
 * A multichannel waveform as a sum of {@link #rank} separable terms, each the product of channel weights and a temporal
 * component. The temporal components are nearly orthonormal.
 */
public final class LowRankWaveform implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The maximum {@code count} of one call of {@link #computeScores}. */
    public static final int MAX_SHIFT_COUNT = 1024;

    public final int[] channels;
    public final int rank;
    /** The index of the first tap in the template's frame. */
    public final int firstTap;

    final int tapCount;
    public final float[] spatial;
    public final float[] temporal;
    private final int[] tapOffsets;

    /** The scratch arrays of one thread. */
    public static final class Workspace {
        private float[] projections = new float[0];
        private int[] rows = new int[0];
    }

    public LowRankWaveform(int[] channels, int rank, float[] spatial, int firstTap, int tapCount, float[] temporal) {
        this.channels = channels;
        this.rank = rank;
        this.spatial = spatial;
        this.firstTap = firstTap;
        this.tapCount = tapCount;
        this.temporal = temporal;
        tapOffsets = new int[rank * tapCount];
        for (int i = 0; i < tapOffsets.length; i++) {
            tapOffsets[i] = i / tapCount * getStride() + i % tapCount;
        }
    }

    /** Returns the relative cost of {@link #computeScores} per shift. */
    public int estimateCost() {
        return rank * (2 * channels.length + tapCount);
    }

    private int getStride() {
        return MAX_SHIFT_COUNT + TemplateGeometry.roundUpToVectorLength(tapCount) + 40;
    }

    /**
     * Writes to {@code out} the inner products with the {@code count} frames that start from {@code startSample} on.
     */
    public void computeScores(Signal signal, int startSample, int count, float[] out, Workspace workspace) {
        int stride = getStride();
        if (workspace.projections.length < rank * stride || workspace.rows.length < channels.length) {
            workspace.projections = new float[Math.max(workspace.projections.length, rank * stride)];
            workspace.rows = new int[Math.max(workspace.rows.length, channels.length)];
        }
        for (int c = 0; c < channels.length; c++) {
            workspace.rows[c] = signal.indexOf(channels[c], firstTap);
        }
        // Rounded up to 32 samples, because the kernel processes four vectors as fast as one.
        int paddedCount = (count + tapCount + 30) & -32;
        for (int r = 0; r < rank; r++) {
            Arrays.fill(workspace.projections, r * stride, r * stride + paddedCount, 0);
            Kernels.BEST.combineRows(
                    workspace.projections,
                    r * stride,
                    paddedCount,
                    signal.values(),
                    startSample,
                    workspace.rows,
                    spatial,
                    r * channels.length,
                    channels.length);
        }
        Arrays.fill(out, 0, count, 0);
        Kernels.BEST.combineRows(out, 0, count, workspace.projections, 0, tapOffsets, temporal, 0, tapOffsets.length);
    }

    /**
     * Returns the first term's inner product with the frame of {@code signal} that begins at {@code startSample}.
     *
     * @param rows the channel of {@code signal} for each of {@link #channels}
     */
    public float computeScore(Signal signal, int[] rows, int startSample) {
        float sum = 0;
        for (int c = 0; c < rows.length; c++) {
            sum += spatial[c]
                    * Kernels.BEST.dot(
                            signal.values(), signal.indexOf(rows[c], startSample + firstTap), temporal, 0, tapCount);
        }
        return sum;
    }

    /** Returns the number of channels times the number of taps. */
    public int countValues() {
        return channels.length * tapCount;
    }

    /**
     * Returns the energy of {@code signal} on this waveform's channels and taps, in the frame from {@code startSample}.
     */
    public float computeSupportEnergy(Signal signal, int startSample) {
        float energy = 0;
        for (int channel : channels) {
            int offset = signal.indexOf(channel, startSample + firstTap);
            energy += Kernels.BEST.dot(signal.values(), offset, signal.values(), offset, tapCount);
        }
        return energy;
    }

    /** Returns one frame of {@code length} samples for each of {@link #channels}. */
    public float[] toDenseFrames(int length) {
        float[] frames = new float[channels.length * length];
        for (int r = 0; r < rank; r++) {
            for (int c = 0; c < channels.length; c++) {
                Kernels.BEST.addScaled(
                        frames,
                        c * length + firstTap,
                        tapCount,
                        temporal,
                        r * tapCount,
                        spatial[r * channels.length + c]);
            }
        }
        return frames;
    }

    LowRankWaveform getLeadingTerm() {
        return new LowRankWaveform(channels, 1, spatial, firstTap, tapCount, temporal);
    }

    /** Returns the first term, scaled to unit norm. */
    LowRankWaveform normaliseLeadingTerm() {
        float[] weights = Arrays.copyOf(spatial, channels.length);
        float[] component = Arrays.copyOf(temporal, tapCount);
        TruncatedSvd.normaliseVector(weights, 0, weights.length);
        TruncatedSvd.normaliseVector(component, 0, tapCount);
        return new LowRankWaveform(channels, 1, weights, firstTap, tapCount, component);
    }

    /**
     * Returns this waveform without its weak channels and ends.
     *
     * @param minChannelEnergy each channel with less energy is dropped, except the strongest
     * @param maxEndEnergy the energy that may be dropped at either end
     * @param tapError the expected estimation error per tap, which does not count towards {@code maxEndEnergy}
     */
    LowRankWaveform cropSupport(float minChannelEnergy, float maxEndEnergy, float tapError) {
        float[] channelEnergies = new float[channels.length];
        float[] tapEnergies = new float[tapCount];
        for (int r = 0; r < rank; r++) {
            float termEnergy = 0;
            for (int c = 0; c < channels.length; c++) {
                float weight = spatial[r * channels.length + c];
                channelEnergies[c] += weight * weight;
                termEnergy += weight * weight;
            }
            for (int t = 0; t < tapCount; t++) {
                tapEnergies[t] += termEnergy * temporal[r * tapCount + t] * temporal[r * tapCount + t];
            }
        }
        int strongest = Waveform.findExtremum(channelEnergies, 0, channels.length);
        int[] keptIndices = new int[channels.length];
        int count = 0;
        for (int c = 0; c < channels.length; c++) {
            if (c == strongest || channelEnergies[c] >= minChannelEnergy) {
                keptIndices[count++] = c;
            }
        }
        int peak = Waveform.findExtremum(tapEnergies, 0, tapCount);
        int from = findOutermostTap(tapEnergies, 0, peak, 1, maxEndEnergy, tapError);
        int length = findOutermostTap(tapEnergies, tapCount - 1, peak, -1, maxEndEnergy, tapError) + 1 - from;
        int[] keptChannels = new int[count];
        float[] weights = new float[rank * count];
        float[] components = new float[rank * length];
        for (int r = 0; r < rank; r++) {
            for (int c = 0; c < count; c++) {
                keptChannels[c] = channels[keptIndices[c]];
                weights[r * count + c] = spatial[r * channels.length + keptIndices[c]];
            }
            System.arraycopy(temporal, r * tapCount + from, components, r * length, length);
        }
        return new LowRankWaveform(keptChannels, rank, weights, firstTap + from, length, components);
    }

    /** Returns the outermost tap to keep, scanning from the tap {@code from} towards {@code peak} by {@code step}. */
    private static int findOutermostTap(
            float[] energies, int from, int peak, int step, float maxEndEnergy, float tapError) {
        int tap = from;
        for (float excess = 0; tap != peak; tap += step) {
            excess = Math.max(-maxEndEnergy, excess + energies[tap] - tapError);
            if (excess > maxEndEnergy) {
                break;
            }
        }
        return tap;
    }
}
