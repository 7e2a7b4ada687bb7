package org.spikesort.validation.simulation;

import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.io.Probe.Contact;

/**
 * Adds spikes to a block. With distance a spike is attenuated, delayed and broadened, so its waveform has rank three.
 */
final class SpikeInjector {
    private static final int[] COMPONENT_OFFSETS = {0, SampleBlock.MAX_LENGTH, 2 * SampleBlock.MAX_LENGTH};
    private static final double FAR_FIELD_BROADENING = 1.25;
    private static final double DERIVATIVE_STEP_MS = 0.02;
    private static final double ROW_PITCH_UM = 20;

    private final Scenario scenario;
    private final List<Contact> contacts;
    private final SampleBlock block;
    /** The temporal components: the near-field waveform, its derivative, and the far-field waveform. */
    private final float[] components = new float[3 * SampleBlock.MAX_LENGTH];

    private final float[] weights = new float[3];

    SpikeInjector(Scenario scenario, List<Contact> contacts, SampleBlock block) {
        this.scenario = scenario;
        this.contacts = contacts;
        this.block = block;
    }

    /** Returns the earliest spike time, in samples, whose waveform can overlap the block. */
    double getMinSpikeTime() {
        return block.start - toSamples(SpikeShape.AFTER_MS * SimulatedSpikeTrain.MAX_RELATIVE_WIDTH);
    }

    /** Returns the latest spike time, in samples, whose waveform can overlap the block. */
    double getMaxSpikeTime() {
        return block.getEndSample() + toSamples(SpikeShape.BEFORE_MS * SimulatedSpikeTrain.MAX_RELATIVE_WIDTH);
    }

    void injectSpike(SimulatedNeuron neuron, double time, double amplitude, double width) {
        long first = Math.max(block.start, (long) Math.ceil(time - toSamples(SpikeShape.BEFORE_MS * width)));
        int length =
                (int) (Math.min(block.getEndSample(), (long) (time + toSamples(SpikeShape.AFTER_MS * width))) - first);
        double displacementUm = computeDisplacementUm(neuron, time / scenario.getSampleCount());
        int channelsPerShank = scenario.getChannelsPerShank();
        int firstSite =
                (int) Math.max(0, 2 * (neuron.yUm() + displacementUm - SimulatedNeuron.RADIUS_UM) / ROW_PITCH_UM);
        int lastSite = (int) Math.min(
                channelsPerShank - 1,
                2 * (neuron.yUm() + displacementUm + SimulatedNeuron.RADIUS_UM) / ROW_PITCH_UM + 1);
        boolean hasComponents = false;
        for (int site = firstSite; site <= lastSite && length > 0; site++) {
            int channel = neuron.shank() * channelsPerShank + site;
            double distanceUm = neuron.computeDistanceUm(contacts.get(channel), displacementUm);
            if (block.rowOffsets[channel] < 0 || distanceUm >= SimulatedNeuron.RADIUS_UM) {
                continue;
            }
            if (!hasComponents) {
                computeComponents(neuron.shape(), first, length, time, width);
                hasComponents = true;
            }
            double amplitudeUv = amplitude * neuron.computeAmplitudeUv(distanceUm);
            double excessDistanceUm = Math.max(0, distanceUm - neuron.nearestUm());
            double farFieldWeight = excessDistanceUm / (excessDistanceUm + 50);
            weights[0] = (float) (amplitudeUv * (1 - farFieldWeight));
            weights[1] = (float) (-amplitudeUv * neuron.delayMsPerUm() * excessDistanceUm * (1 - farFieldWeight));
            weights[2] = (float) (amplitudeUv * farFieldWeight);
            int offset = block.rowOffsets[channel] + (int) (first - block.start);
            Kernels.BEST.combineRows(block.values, offset, length, components, 0, COMPONENT_OFFSETS, weights, 0, 3);
        }
    }

    private void computeComponents(SpikeShape shape, long first, int length, double time, double width) {
        double msPerSample = 1000 / scenario.rateHz() / width;
        for (int i = 0; i < length; i++) {
            double ms = (first + i - time) * msPerSample;
            components[i] = shape.interpolateValue(ms);
            components[COMPONENT_OFFSETS[1] + i] =
                    (shape.interpolateValue(ms + DERIVATIVE_STEP_MS) - shape.interpolateValue(ms - DERIVATIVE_STEP_MS))
                            / (float) (2 * DERIVATIVE_STEP_MS);
            components[COMPONENT_OFFSETS[2] + i] = shape.interpolateValue(ms / FAR_FIELD_BROADENING);
        }
    }

    /** Returns the displacement of {@code neuron} along the probe at {@code elapsedFraction} of the recording. */
    private double computeDisplacementUm(SimulatedNeuron neuron, double elapsedFraction) {
        double displacementUm = scenario.hasFeature(Feature.JUMP) ? Math.copySign(10, elapsedFraction - 0.5) : 0;
        if (scenario.hasFeature(Feature.DRIFT)) {
            double relativeDepth = neuron.yUm() / (ROW_PITCH_UM * scenario.getChannelsPerShank() / 2);
            displacementUm += (7.5 + 5 * relativeDepth) * Math.sin(2 * Math.PI * elapsedFraction);
        }
        return displacementUm;
    }

    private double toSamples(double ms) {
        return ms * scenario.rateHz() / 1000;
    }
}
