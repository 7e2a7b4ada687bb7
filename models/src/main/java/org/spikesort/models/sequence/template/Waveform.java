package org.spikesort.models.sequence.template;

import java.io.Serializable;
import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.linear.TruncatedSvd;
import org.spikesort.models.sequence.parameters.WaveformParameters;

/**
 * The waveform of a template (a column of W): a few separable terms, on only the channels and samples where it is
 * significant. An <em>energy</em> is a squared norm, in noise variances.
 */
public final class Waveform implements Serializable {
    private static final long serialVersionUID = 1L;

    public final TemplateGeometry geometry;
    final int[] channels;
    public final LowRankWaveform terms;
    public final WaveformVariation variation;
    /** The leading term on its main channels and samples, with unit norm: a cheap matched filter. */
    public final LowRankWaveform detector;
    /** The inner product of {@link #detector} with the whole waveform. */
    public final float detectorScore;

    /**
     * The channels on which the next M-step estimates it, by distance from the peak, with a margin beyond its extent.
     */
    public final int[] supportChannels;

    public final int peakChannel;
    public final float peakAmplitude;
    /** The energy on each of {@link #channels}. */
    final float[] channelEnergies;
    /** The energy at each phase, repeated for each shift of a window. */
    public final float[] energies;
    /** The part of the energy that is expected to be estimation error. */
    public final float errorEnergy;
    /** The log of the timing uncertainty, in samples, that noise leaves for a spike of this waveform. */
    public final float logTimingWidth;
    /** For each phase, the frames of all {@link #channels}. */
    private final float[][] frames;

    /**
     * Returns the low-rank approximation of {@code mean}, without the terms, channels and samples that are within its
     * estimation error.
     *
     * @param mean a frame for each of {@code supportChannels}
     * @param spikeCount the number of spikes in {@code mean}
     */
    public static Waveform fitToMean(
            TemplateGeometry geometry, int[] supportChannels, float[] mean, double spikeCount) {
        WaveformParameters parameters = geometry.parameters.waveform();
        int maxRank = parameters.maxRank();
        float negligibleEnergy = parameters.negligibleSquaredNorm();
        int length = geometry.length;
        float[] centred = centreFrames(geometry, mean, supportChannels.length);
        float[] temporal = TruncatedSvd.computeLeadingVectors(
                centred, supportChannels.length, length, maxRank, parameters.svdIterationCount());
        float[] spatial = new float[maxRank * supportChannels.length];
        double noiseSingularValue = Math.sqrt(supportChannels.length) + Math.sqrt(length) * geometry.noiseSd;
        double minTermEnergy = parameters.termEnergyFactor() * negligibleEnergy
                + parameters.termNoiseFactor() * noiseSingularValue * noiseSingularValue / spikeCount;
        int rank = 0;
        for (; rank < maxRank; rank++) {
            int offset = rank * supportChannels.length;
            for (int c = 0; c < supportChannels.length; c++) {
                spatial[offset + c] = Kernels.BEST.dot(centred, c * length, temporal, rank * length, length);
            }
            if (rank > 0
                    && Kernels.BEST.dot(spatial, offset, spatial, offset, supportChannels.length) < minTermEnergy) {
                break;
            }
        }
        LowRankWaveform uncropped = new LowRankWaveform(supportChannels, rank, spatial, 0, length, temporal);
        float sampleError = (float) (rank * geometry.noiseSd * geometry.noiseSd / spikeCount);
        float minChannelEnergy = negligibleEnergy + (float) (parameters.channelNoiseFactor() * rank / spikeCount);
        LowRankWaveform terms =
                uncropped.cropSupport(minChannelEnergy, negligibleEnergy, parameters.tapNoiseFactor() * sampleError);
        return new Waveform(
                geometry,
                terms,
                (float) (rank * terms.channels.length / spikeCount) + sampleError * terms.tapCount,
                new float[0]);
    }

    /**
     * Creates a waveform whose variation has the concatenated {@code modes}, each with a frame for each channel of
     * {@code terms}.
     */
    public Waveform(TemplateGeometry geometry, LowRankWaveform terms, float errorEnergy, float[] modes) {
        variation = new WaveformVariation(geometry, terms.channels, modes);
        this.geometry = geometry;
        this.terms = terms;
        this.errorEnergy = errorEnergy;
        int length = geometry.length;
        channels = terms.channels;
        frames = new float[geometry.phaseCount][channels.length * length];
        energies = new float[geometry.phaseCount * geometry.shiftWindow];
        channelEnergies = new float[channels.length];
        float[] dense = terms.toDenseFrames(length);
        int strongest = 0;
        for (int c = 0; c < channels.length; c++) {
            channelEnergies[c] = Kernels.BEST.dot(dense, c * length, dense, c * length, length);
            strongest = channelEnergies[c] > channelEnergies[strongest] ? c : strongest;
            for (int phase = 0; phase < geometry.phaseCount; phase++) {
                geometry.addDelayedFrame(dense, c * length, phase, frames[phase], c * length);
            }
        }
        for (int phase = 0; phase < geometry.phaseCount; phase++) {
            energies[phase] = Kernels.BEST.dot(frames[phase], 0, frames[phase], 0, dense.length) + 1e-6f;
        }
        for (int atom = geometry.phaseCount; atom < energies.length; atom++) {
            energies[atom] = energies[atom - geometry.phaseCount];
        }
        peakChannel = channels[strongest];
        peakAmplitude = Math.abs(dense[findExtremum(dense, strongest * length, length)]);
        WaveformParameters parameters = geometry.parameters.waveform();
        detector = terms.getLeadingTerm()
                .cropSupport(
                        parameters.detectorChannelEnergyFraction() * getEnergy(),
                        parameters.detectorEndEnergyFraction() * getEnergy(),
                        0)
                .normaliseLeadingTerm();
        detectorScore = detector.computeScore(
                new Signal(dense, channels.length, length, 0), findChannelIndices(detector.channels), 0);
        this.supportChannels = selectSupportChannels();
        double derivativeEnergy = 2 * (getEnergy() - Kernels.BEST.dot(dense, 0, dense, 1, dense.length - 1));
        logTimingWidth = (float)
                StrictMath.log(Math.max(1.0 / geometry.phaseCount, Math.sqrt(2 * Math.PI / (derivativeEnergy + 1))));
    }

    public float getEnergy() {
        return energies[0];
    }

    public Waveform withVariation(float[] modes) {
        return new Waveform(geometry, terms, errorEnergy, modes);
    }

    /** Returns the change of the frames by one standard deviation of the rounding of a spike time to a phase. */
    public float[] computeTimingMode() {
        float[] mode = new float[frames[0].length];
        if (frames.length > 1) {
            float roundingSd = (float) Math.sqrt(1.0 / 12);
            Kernels.BEST.addScaled(mode, 0, mode.length, frames[1], 0, roundingSd);
            Kernels.BEST.addScaled(mode, 0, mode.length, frames[0], 0, -roundingSd);
        }
        return mode;
    }

    /** Returns {@code otherFrames}, which lie on {@code otherChannels}, on this waveform's channels. */
    public float[] selectOwnChannels(int[] otherChannels, float[] otherFrames) {
        return selectChannels(otherChannels, otherFrames, channels);
    }

    private float[] selectChannels(int[] fromChannels, float[] fromFrames, int[] toChannels) {
        int length = geometry.length;
        float[] selected = new float[toChannels.length * length];
        for (int to = 0; to < toChannels.length; to++) {
            for (int from = 0; from < fromChannels.length; from++) {
                if (fromChannels[from] == toChannels[to]) {
                    System.arraycopy(fromFrames, from * length, selected, to * length, length);
                }
            }
        }
        return selected;
    }

    /** Returns this waveform's frame on each of {@code otherChannels}. */
    public float[] copyFrames(int[] otherChannels) {
        return selectChannels(channels, frames[0], otherChannels);
    }

    /** Returns this waveform without its component along {@code direction}, a unit vector over all channels. */
    public Waveform projectOut(float[] direction) {
        if (Arrays.stream(channels).allMatch(channel -> direction[channel] == 0)) {
            return this;
        }
        float[] spatial = terms.spatial.clone();
        for (int r = 0; r < terms.rank; r++) {
            subtractProjection(spatial, r * channels.length, 1, direction);
        }
        int length = geometry.length;
        float[] modes = variation.getModes().clone();
        for (int i = 0; i < variation.getModeCount() * length; i++) {
            subtractProjection(modes, i / length * channels.length * length + i % length, length, direction);
        }
        return new Waveform(
                geometry,
                new LowRankWaveform(channels, terms.rank, spatial, terms.firstTap, terms.tapCount, terms.temporal),
                errorEnergy,
                modes);
    }

    private void subtractProjection(float[] values, int offset, int channelStride, float[] direction) {
        float projection = 0;
        for (int c = 0; c < channels.length; c++) {
            projection += direction[channels[c]] * values[offset + c * channelStride];
        }
        for (int c = 0; c < channels.length; c++) {
            values[offset + c * channelStride] -= projection * direction[channels[c]];
        }
    }

    private int[] selectSupportChannels() {
        WaveformParameters parameters = geometry.parameters.waveform();
        int maxCount = parameters.maxSupportChannelCount();
        float minEnergy = parameters.supportEnergyFactor() * parameters.negligibleSquaredNorm()
                + parameters.supportErrorFraction() * errorEnergy;
        int[] order = geometry.nearestChannels[peakChannel];
        int last = 0;
        for (int n = 0; n < Math.min(order.length, maxCount); n++) {
            last = getChannelEnergy(order[n]) > minEnergy ? n : last;
        }
        int countByNorm = Math.max(
                geometry.parameters.basis().channelCount(),
                parameters.minSupportChannelCount()
                        + (int) (parameters.supportChannelsPerSd() * Math.sqrt(getEnergy())));
        int countByEnergy = last + 1 + parameters.supportMarginChannelCount();
        return geometry.getNearestChannels(peakChannel, Math.min(maxCount, Math.max(countByNorm, countByEnergy)));
    }

    public float getChannelEnergy(int channel) {
        int index = findChannelIndex(channel);
        return index < 0 ? 0 : channelEnergies[index];
    }

    /**
     * Adds {@code amplitude} times this waveform to {@code signal}, with its frame beginning at {@code startSample}.
     */
    public void addTo(Signal signal, int startSample, int phase, float amplitude) {
        addFrames(signal, channels, startSample, frames[phase], geometry.length, amplitude);
    }

    static void addFrames(Signal signal, int[] channels, int startSample, float[] frames, int length, float factor) {
        for (int c = 0; c < channels.length; c++) {
            Kernels.BEST.addScaled(
                    signal.values(), signal.indexOf(channels[c], startSample), length, frames, c * length, factor);
        }
    }

    /** Returns the inner product with the frame of {@code signal} that begins at {@code startSample}. */
    public float computeScore(Signal signal, int startSample, int phase) {
        return computeInnerProduct(signal, channels, startSample, frames[phase], geometry.length);
    }

    static float computeInnerProduct(Signal signal, int[] channels, int startSample, float[] frames, int length) {
        float sum = 0;
        for (int c = 0; c < channels.length; c++) {
            sum += Kernels.BEST.dot(
                    signal.values(), signal.indexOf(channels[c], startSample), frames, c * length, length);
        }
        return sum;
    }

    /** Zeroes this waveform's channels in {@code signal}. */
    public void clearChannels(Signal signal) {
        for (int channel : channels) {
            Arrays.fill(signal.values(), signal.indexOf(channel, 0), signal.indexOf(channel + 1, 0), 0);
        }
    }

    private int findChannelIndex(int channel) {
        int index = channels.length - 1;
        while (index >= 0 && channels[index] != channel) {
            index--;
        }
        return index;
    }

    private int[] findChannelIndices(int[] subset) {
        int[] indices = new int[subset.length];
        for (int i = 0; i < subset.length; i++) {
            indices[i] = findChannelIndex(subset[i]);
        }
        return indices;
    }

    /**
     * Returns the frames with zeroed ends, shifted if the extremum is over {@code recentreThresholdMs} off the peak
     * index.
     */
    private static float[] centreFrames(TemplateGeometry geometry, float[] mean, int channelCount) {
        int length = geometry.length;
        int shift = findExtremum(mean, 0, channelCount * length) % length - geometry.peakIndex;
        shift = Math.abs(shift)
                        > geometry.toSamples(geometry.parameters.waveform().recentreThresholdMs())
                ? shift
                : 0;
        int from = Math.max(TemplateGeometry.KERNEL_TAP_COUNT / 2, -shift);
        int to = Math.min(length - TemplateGeometry.KERNEL_TAP_COUNT / 2, length - shift);
        float[] shifted = new float[channelCount * length];
        for (int c = 0; c < channelCount; c++) {
            System.arraycopy(mean, c * length + from + shift, shifted, c * length + from, to - from);
        }
        return shifted;
    }

    static int findExtremum(float[] values, int from, int count) {
        int index = from;
        for (int i = from; i < from + count; i++) {
            index = Math.abs(values[i]) > Math.abs(values[index]) ? i : index;
        }
        return index;
    }
}
