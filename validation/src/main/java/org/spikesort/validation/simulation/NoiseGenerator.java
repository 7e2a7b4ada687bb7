package org.spikesort.validation.simulation;

import java.io.Serializable;
import java.util.List;
import java.util.SplittableRandom;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.io.Probe.Contact;

/**
 * Generates temporally and spatially correlated noise, a local field potential (LFP) and 50 Hz line noise.
 *
 * <p>A noise stream is the sum of two circular buffers of different prime lengths, each read from a random offset. This
 * gives random access to any sample, and a period of weeks.
 */
final class NoiseGenerator implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int[] BUFFER_LENGTHS = {199_999, 170_003};
    private static final int BUFFER_STRIDE = BUFFER_LENGTHS[0] + SampleBlock.MAX_LENGTH;
    /** Two buffers for each of four streams: independent noise, the shared streams below and above, and the LFP. */
    private static final int TERM_COUNT = 8;

    private static final double INDEPENDENT_UV = 6;
    private static final double SHARED_UV = 4;
    private static final double SHARED_PITCH_UM = 80;
    private static final double LFP_UV = 120;
    private static final double LFP_CUTOFF_HZ = 10;
    private static final double LINE_NOISE_UV = 10;

    /** Two noise buffers, then two LFP buffers. Each is followed by a copy of its start, so reads never wrap. */
    private final float[] buffers = new float[4 * BUFFER_STRIDE];

    private final int[] startOffsets;
    private final float[] weights;

    NoiseGenerator(Scenario scenario, SplittableRandom random) {
        for (int buffer = 0; buffer < 2; buffer++) {
            fillBuffer(buffer, 4000 / scenario.rateHz(), 1, 0, random);
            double lineNoiseCycles = buffer * Math.rint(50 * BUFFER_LENGTHS[buffer] / scenario.rateHz());
            fillBuffer(2 + buffer, LFP_CUTOFF_HZ / scenario.rateHz(), 2, lineNoiseCycles, random);
        }
        List<Contact> contacts = scenario.createProbe().contacts();
        startOffsets = new int[TERM_COUNT * contacts.size()];
        weights = new float[startOffsets.length];
        long seed = random.nextLong();
        for (Contact contact : contacts) {
            double position = contact.yUm() / SHARED_PITCH_UM;
            long lowerStream = ((contact.group() + 1L) << 32) + (long) position;
            double mixingAngle = Math.PI / 2 * (position % 1);
            long[] streams = {contact.channel(), lowerStream, lowerStream + 1, -1};
            double[] amplitudes = {
                INDEPENDENT_UV,
                SHARED_UV * Math.cos(mixingAngle),
                SHARED_UV * Math.sin(mixingAngle),
                LFP_UV * (1 + 0.2 * Math.sin(position / 8))
            };
            for (int stream = 0; stream < streams.length; stream++) {
                SplittableRandom offsetRandom = new SplittableRandom(seed + streams[stream]);
                for (int buffer = 0; buffer < 2; buffer++) {
                    int term = TERM_COUNT * contact.channel() + 2 * stream + buffer;
                    startOffsets[term] = offsetRandom.nextInt(BUFFER_LENGTHS[buffer]);
                    weights[term] = (float) (amplitudes[stream] * Math.sqrt(0.5));
                }
            }
        }
    }

    void addNoise(SampleBlock block) {
        int[] offsets = new int[TERM_COUNT];
        int[] starts = {(int) (block.start % BUFFER_LENGTHS[0]), (int) (block.start % BUFFER_LENGTHS[1])};
        for (int channel : block.channels) {
            for (int term = 0; term < TERM_COUNT; term++) {
                int buffer = term % 2;
                int slot = term < TERM_COUNT - 2 ? buffer : 2 + buffer;
                offsets[term] = slot * BUFFER_STRIDE
                        + (starts[buffer] + startOffsets[TERM_COUNT * channel + term]) % BUFFER_LENGTHS[buffer];
            }
            Kernels.BEST.combineRows(
                    block.values,
                    block.rowOffsets[channel],
                    block.length,
                    buffers,
                    0,
                    offsets,
                    weights,
                    TERM_COUNT * channel,
                    TERM_COUNT);
        }
    }

    /**
     * Returns one sample of an auxiliary unit-variance stream. Distinct {@code stream} indices are nearly independent.
     */
    float getAuxiliarySample(int stream, long sample) {
        int first = (int) ((sample + 7919L * stream) % BUFFER_LENGTHS[0]);
        int second = (int) ((sample + 104_729L * stream) % BUFFER_LENGTHS[1]);
        return 0.7071f * (buffers[first] + buffers[BUFFER_STRIDE + second]);
    }

    /** Fills buffer {@code slot} with circularly low-passed white noise of unit variance, plus any line noise. */
    private void fillBuffer(
            int slot, double cyclesPerSample, int poles, double lineNoiseCycles, SplittableRandom random) {
        int length = BUFFER_LENGTHS[slot % 2];
        double[] values = new double[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextGaussian();
        }
        double decay = Math.exp(-2 * Math.PI * cyclesPerSample);
        for (int pole = 0; pole < poles; pole++) {
            double state = 0;
            for (int i = length / 2; i < length; i++) {
                state = decay * state + values[i];
            }
            for (int i = 0; i < length; i++) {
                state = decay * state + values[i];
                values[i] = state;
            }
        }
        double energy = 0;
        for (double value : values) {
            energy += value * value;
        }
        double scale = Math.sqrt(length / energy);
        for (int i = 0; i < length; i++) {
            double lineNoise = lineNoiseCycles == 0
                    ? 0
                    : LINE_NOISE_UV / LFP_UV * Math.sin(2 * Math.PI * lineNoiseCycles * i / length);
            buffers[slot * BUFFER_STRIDE + i] = (float) (scale * values[i] + Math.sqrt(2) * lineNoise);
        }
        System.arraycopy(buffers, slot * BUFFER_STRIDE, buffers, slot * BUFFER_STRIDE + length, SampleBlock.MAX_LENGTH);
    }
}
