package org.spikesort.filters.noise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.filters.InMemorySource;

class NoiseMonitorTest {
    private static final int SAMPLE_COUNT = 20000;

    private final InMemorySource source = InMemorySource.generateNoise(1, 4, SAMPLE_COUNT);

    private void scaleChannel(int channel, int from, float factor) {
        for (int t = from; t < SAMPLE_COUNT; t++) {
            source.values()[channel][t] *= factor;
        }
    }

    private NoiseMonitor.State measureState() {
        return NoiseMonitor.measureState(
                source.toSignal(0),
                new float[] {1, 1, 1, 1},
                20000,
                NoiseMonitorParameters.DEFAULT,
                NoiseParameters.DEFAULT);
    }

    @Test
    void ignoresLargeSpikesAtHighRate() {
        for (int t = 100; t < SAMPLE_COUNT - 100; t += 200) {
            source.addSpike(2, t, 40);
        }
        assertEquals(1, measureState().noiseRatio());
        assertArrayEquals(new int[0], measureState().faultyChannels());
    }

    @ParameterizedTest
    @ValueSource(floats = {0, 8})
    void findsChannelThatFailsPartway(float factor) {
        scaleChannel(1, SAMPLE_COUNT / 2, factor);
        assertArrayEquals(new int[] {1}, measureState().faultyChannels());
        assertEquals(1, measureState().noiseRatio());
    }

    @ParameterizedTest
    @ValueSource(floats = {0.25f, 2, 5})
    void measuresCommonGain(float gain) {
        for (int channel = 0; channel < 4; channel++) {
            scaleChannel(channel, 0, gain);
        }
        assertEquals(gain, measureState().noiseRatio(), 0.05 * gain);
        assertArrayEquals(new int[0], measureState().faultyChannels());
    }
}
