package org.spikesort.filters.linear;

import java.io.Serializable;
import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.ScratchBuffer;
import org.spikesort.compute.signal.Signal;
import uk.me.berndporr.iirj.Biquad;
import uk.me.berndporr.iirj.Butterworth;

/** A third-order Butterworth band-pass, run forwards and backwards for zero phase, as SciPy's {@code sosfiltfilt}. */
public final class BandPass implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The filter order, which equals the number of biquad sections that the kernel is written for. */
    private static final int SECTION_COUNT = 3;
    /** The slowest pole decays as exp(-pi * lowHz * t): to below 1e-4 within this many periods of {@code lowHz}. */
    private static final int SETTLING_PERIOD_COUNT = 3;

    private static final int BLOCK_VALUE_COUNT = 6144;
    private static final ScratchBuffer FRAME_BUFFER = new ScratchBuffer();

    /** For each section, b0, b1, b2, -a1 and -a2, divided by a0. */
    private final float[] sections = new float[5 * SECTION_COUNT];
    /** For each section, its two state variables in the steady state for a constant input of 1. */
    private final double[] unitSteadyState = new double[2 * SECTION_COUNT];

    private final int settlingSampleCount;
    private final int decimationFactor;

    public BandPass(double rateHz, double lowHz, double highHz) {
        this(rateHz, lowHz, highHz, 1);
    }

    /** Creates a band-pass that keeps every {@code step}th sample. Output samples are indexed at that lower rate. */
    public BandPass(double rateHz, double lowHz, double highHz, int decimationFactor) {
        this.decimationFactor = decimationFactor;
        Butterworth design = new Butterworth();
        design.bandPass(SECTION_COUNT, rateHz, (lowHz + highHz) / 2, highHz - lowHz);
        double input = 1;
        for (int s = 0; s < SECTION_COUNT; s++) {
            Biquad section = design.getBiquad(SECTION_COUNT - 1 - s);
            double[] coefficients = {
                section.getB0(), section.getB1(), section.getB2(), -section.getA1(), -section.getA2()
            };
            for (int i = 0; i < coefficients.length; i++) {
                sections[5 * s + i] = (float) (coefficients[i] / section.getA0());
                coefficients[i] = sections[5 * s + i];
            }
            double output = input
                    * (coefficients[0] + coefficients[1] + coefficients[2])
                    / (1 - coefficients[3] - coefficients[4]);
            unitSteadyState[2 * s] = output - coefficients[0] * input;
            unitSteadyState[2 * s + 1] = coefficients[2] * input + coefficients[4] * output;
            input = output;
        }
        settlingSampleCount = (int) Math.ceil(SETTLING_PERIOD_COUNT * rateHz / lowHz);
    }

    /**
     * Fills {@code out} with its span of the filtered {@code source}, reading enough on either side for the transients
     * to decay. Samples beyond the ends of {@code source} are zero.
     */
    public void apply(SampleSource source, Signal out) {
        long start = out.start() * decimationFactor;
        long stop = start + (long) out.length() * decimationFactor;
        long from = Math.max(0, start - settlingSampleCount);
        int count = (int) Math.max(0, Math.min(source.getSampleCount(), stop + settlingSampleCount) - from);
        int channelCount = source.getChannelCount();
        if (start < 0 || stop > source.getSampleCount()) {
            Arrays.fill(out.values(), 0, channelCount * out.length(), 0);
        }
        if (count == 0) {
            return;
        }
        float[] frames = FRAME_BUFFER.get(count * channelCount);
        source.read(from, count, frames);
        int blockLength = Math.max(32, BLOCK_VALUE_COUNT / channelCount);
        float[] state = computeSteadyState(frames, 0, channelCount);
        for (int t = 0; t < count; t += blockLength) {
            Kernels.BEST.biquads(
                    frames,
                    t * channelCount,
                    channelCount,
                    Math.min(blockLength, count - t),
                    channelCount,
                    sections,
                    state);
        }
        state = computeSteadyState(frames, (count - 1) * channelCount, channelCount);
        int shift = (int) (from - start);
        for (int end = count; end > 0; end -= blockLength) {
            int begin = Math.max(0, end - blockLength);
            Kernels.BEST.biquads(
                    frames, (end - 1) * channelCount, -channelCount, end - begin, channelCount, sections, state);
            int first = Math.max(0, Math.ceilDiv(begin + shift, decimationFactor));
            int outputCount = Math.min(out.length(), Math.ceilDiv(end + shift, decimationFactor)) - first;
            int frame = (first * decimationFactor - shift) * channelCount;
            for (int c = 0; c < channelCount; c++) {
                copyStrided(
                        frames,
                        frame + c,
                        decimationFactor * channelCount,
                        out.values(),
                        out.indexOf(c, first),
                        outputCount);
            }
        }
    }

    private static void copyStrided(float[] source, int from, int stride, float[] out, int outOffset, int count) {
        for (int t = 0; t < count; t++) {
            out[outOffset + t] = source[from + t * stride];
        }
    }

    private float[] computeSteadyState(float[] frames, int frame, int channelCount) {
        float[] state = new float[unitSteadyState.length * channelCount];
        for (int i = 0; i < state.length; i++) {
            state[i] = (float) (unitSteadyState[i / channelCount] * frames[frame + i % channelCount]);
        }
        return state;
    }
}
