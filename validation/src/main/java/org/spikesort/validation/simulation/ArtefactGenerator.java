package org.spikesort.validation.simulation;

import java.io.Serializable;
import java.util.Arrays;

/** Adds common-mode artefacts and single-channel faults to a {@link SampleBlock}. */
record ArtefactGenerator(Scenario scenario, NoiseGenerator noise) implements Serializable {
    private static final double BOUT_PERIOD_S = 20;
    private static final double BURST_PERIOD_S = 1 / 6.0;
    private static final double BURST_S = 0.05;
    private static final int BURSTS_PER_BOUT = 9;
    private static final double CHEWING_UV = 150;
    private static final double STIMULUS_UV = 2000;
    private static final double NOISY_CHANNEL_UV = 100;

    void addArtefacts(SampleBlock block) {
        if (scenario.hasFeature(Feature.CHEWING) || scenario.hasFeature(Feature.STIMULI)) {
            for (int t = 0; t < block.length; t++) {
                addCommonModeSample(block, t);
            }
        }
        int flat = getFaultyRowOffset(block, Feature.FLAT_CHANNEL, 1);
        if (flat >= 0) {
            Arrays.fill(block.values, flat, flat + block.length, 0);
        }
        int noisy = getFaultyRowOffset(block, Feature.NOISY_CHANNEL, 2);
        for (int t = 0; noisy >= 0 && t < block.length; t++) {
            block.values[noisy + t] = (float) NOISY_CHANNEL_UV * noise.getAuxiliarySample(1, block.start + t);
        }
        int saturated = getFaultyRowOffset(block, Feature.SATURATED_CHANNEL, 3);
        for (int t = 0; saturated >= 0 && t < block.length; t++) {
            block.values[saturated + t] *= 200;
        }
    }

    private int getFaultyRowOffset(SampleBlock block, Feature fault, int quarters) {
        return scenario.hasFeature(fault) ? block.rowOffsets[quarters * scenario.channels() / 4] : -1;
    }

    private void addCommonModeSample(SampleBlock block, int t) {
        long sample = block.start + t;
        double seconds = sample / scenario.rateHz();
        double chewing = scenario.hasFeature(Feature.CHEWING) ? CHEWING_UV * computeChewingEnvelope(seconds) : 0;
        double stimulus = scenario.hasFeature(Feature.STIMULI) ? STIMULUS_UV * computeStimulusWaveform(seconds) : 0;
        if (chewing == 0 && stimulus == 0) {
            return;
        }
        double common = stimulus + chewing * noise.getAuxiliarySample(0, sample);
        for (int channel : block.channels) {
            double independent = 0.2 * chewing * noise.getAuxiliarySample(2 + channel, sample);
            block.values[block.rowOffsets[channel] + t] +=
                    (float) ((1 + 0.15 * Math.sin(2.4 * channel)) * common + independent);
        }
    }

    /** Returns the envelope of the EMG noise at time {@code seconds}, from 0 to 1. */
    private static double computeChewingEnvelope(double seconds) {
        double boutTime = seconds % BOUT_PERIOD_S - 7;
        double burstTime = boutTime % BURST_PERIOD_S;
        boolean active = boutTime > 0 && boutTime < BURSTS_PER_BOUT * BURST_PERIOD_S && burstTime < BURST_S;
        return active ? Math.sin(Math.PI * burstTime / BURST_S) : 0;
    }

    private static double computeStimulusWaveform(double seconds) {
        double ms = 1000 * (seconds % 1 - 0.5);
        if (ms < 0 || ms > 15) {
            return 0;
        }
        return ms < 0.4 ? Math.sin(Math.PI * ms / 0.2) : 0.2 * Math.exp((0.4 - ms) / 2);
    }
}
