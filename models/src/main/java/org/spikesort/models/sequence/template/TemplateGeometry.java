package org.spikesort.models.sequence.template;

import java.io.Serializable;
import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.compute.signal.Sinc;
import org.spikesort.models.sequence.parameters.IdscParameters;
import org.spikesort.models.sequence.parameters.TemplateParameters;

/**
 * The dimensions and parameters that all templates share. A template is a <em>frame</em> of {@link #length} samples per
 * channel, which starts at an integer sample and is delayed by a <em>phase</em>: one of {@link #phaseCount} equal
 * fractions of a sample.
 */
public final class TemplateGeometry implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The tap count of the interpolation kernel. */
    public static final int KERNEL_TAP_COUNT = 2 * Sinc.RADIUS;

    /** The number of samples that the kernel reads before the interpolated position. */
    public static final int KERNEL_LEAD = Sinc.RADIUS - 1;

    private static final int[] KERNEL_OFFSETS = {0, 1, 2, 3, 4, 5, 6, 7};

    /** The frame length in samples (D_w). The first and last four samples are zero, as a margin for the delays. */
    public final int length;
    /** The index of a template's extremum in its frame. */
    public final int peakIndex;
    /** The number of integer shifts that are searched jointly. */
    public final int shiftWindow;

    public final int phaseCount;
    public final int channelCount;
    public final double samplesPerMs;
    /** The standard deviation of one sample of the noise, whose spectral density is 1 within its band. */
    public final float noiseSd;

    /** For each channel, the channels that a template on it may span, by increasing distance, itself first. */
    public final int[][] nearestChannels;

    public final Options options;
    /** The tuned constants of every algorithm that uses this geometry. */
    public final IdscParameters parameters;

    private final boolean isProbe;
    private final int deadTimeSamples;
    private final float[] kernels;

    /**
     * The parts of the model that are enabled.
     *
     * @param subsampleShifts shifts by fractions of a sample
     * @param jointStates a search over combinations of spikes, instead of greedy selection
     * @param lowSnrTemplates templates whose SNR is too low to distinguish them from each other
     * @param isiDependence rates and amplitudes that depend on the interval since the unit's last spike
     * @param trends rates and amplitudes that change slowly
     */
    public record Options(
            boolean subsampleShifts,
            boolean jointStates,
            boolean lowSnrTemplates,
            boolean isiDependence,
            boolean trends)
            implements Serializable {
        public static final Options ALL = new Options(true, true, true, true, true);
    }

    /**
     * Creates the geometry for a whitened signal.
     *
     * @param nearestChannels see {@link #nearestChannels}
     * @param noiseSd the standard deviation of one noise sample
     */
    public TemplateGeometry(
            double rateHz, int[][] nearestChannels, float noiseSd, Options options, IdscParameters parameters) {
        this.nearestChannels = nearestChannels;
        this.noiseSd = noiseSd;
        this.options = options;
        this.parameters = parameters;
        TemplateParameters template = parameters.template();
        samplesPerMs = rateHz / 1000;
        channelCount = nearestChannels.length;
        isProbe = Arrays.stream(nearestChannels)
                .anyMatch(channels -> channels.length > template.maxTetrodeChannelCount());
        double beforePeakMs = isProbe ? template.beforePeakMs() : template.tetrodeBeforePeakMs();
        length = roundUpToVectorLength(toSamples(beforePeakMs + template.afterPeakMs()) + KERNEL_TAP_COUNT);
        peakIndex = toSamples(beforePeakMs) + KERNEL_TAP_COUNT / 2;
        shiftWindow = roundUpToVectorLength(toSamples(template.shiftWindowMs()));
        deadTimeSamples = toSamples(parameters.refractory().deadTimeMs());
        phaseCount = options.subsampleShifts()
                ? Math.clamp(Math.round(template.shiftsPerMs() / samplesPerMs), 1, template.maxPhaseCount())
                : 1;
        kernels = new float[phaseCount * KERNEL_TAP_COUNT];
        for (int i = 0; i < kernels.length; i++) {
            int phase = i / KERNEL_TAP_COUNT;
            kernels[i] = Sinc.computeWeight(i % KERNEL_TAP_COUNT - KERNEL_LEAD - (double) phase / phaseCount);
        }
    }

    /**
     * Returns the samples at each end of a signal in which no spike is detected. Scoring reads up to 32 beyond a frame.
     */
    public int getEdgeSamples() {
        return length + shiftWindow / 2 + 32;
    }

    /** Returns the minimum interval between two spikes of one unit, in samples. */
    public int getDeadTimeSamples() {
        return deadTimeSamples;
    }

    /** Returns whether there are enough channels for distinct units seldom to have similar templates. */
    public boolean isProbe() {
        return isProbe;
    }

    public int toSamples(double ms) {
        return (int) Math.round(ms * samplesPerMs);
    }

    /** Rounds {@code count} up to a multiple of 8, the vector length of the kernels. */
    public static int roundUpToVectorLength(int count) {
        return (count + 7) & -8;
    }

    /** Returns up to {@code count} channels by increasing distance from {@code channel}, itself first. */
    public int[] getNearestChannels(int channel, int count) {
        return Arrays.copyOf(nearestChannels[channel], Math.min(count, nearestChannels[channel].length));
    }

    /** Writes {@code count} values of {@code input}, interpolated {@code phase} phases after the index {@code from}. */
    public void interpolate(float[] input, int from, int phase, float[] out, int outOffset, int count) {
        if (phase == 0) {
            System.arraycopy(input, from, out, outOffset, count);
        } else {
            Arrays.fill(out, outOffset, outOffset + count, 0);
            Kernels.BEST.combineRows(
                    out,
                    outOffset,
                    count,
                    input,
                    from - KERNEL_LEAD,
                    KERNEL_OFFSETS,
                    kernels,
                    phase * KERNEL_TAP_COUNT,
                    KERNEL_TAP_COUNT);
        }
    }

    /** Adds one frame, delayed by {@code phase}, to {@code out}: the transpose of {@link #interpolate}. */
    void addDelayedFrame(float[] frame, int from, int phase, float[] out, int outOffset) {
        for (int k = 0; k < KERNEL_TAP_COUNT; k++) {
            Kernels.BEST.addScaled(
                    out,
                    outOffset + k + 1,
                    length - KERNEL_TAP_COUNT,
                    frame,
                    from + KERNEL_TAP_COUNT / 2,
                    kernels[phase * KERNEL_TAP_COUNT + k]);
        }
    }

    /**
     * Writes to {@code out} one frame for each of {@code channels}, aligned to {@code startSample} and {@code phase}.
     */
    public void extractFrames(Signal signal, int[] channels, int startSample, int phase, float[] out) {
        for (int c = 0; c < channels.length; c++) {
            interpolate(signal.values(), signal.indexOf(channels[c], startSample), phase, out, c * length, length);
        }
    }
}
