package org.spikesort.filters.noise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.filters.InMemorySource;

class ArtefactDetectorTest {
    private static final double RATE_HZ = 20000;
    private static final long START = 5_000_000_000L;

    private static List<ArtefactDetector.Artefact> findArtefacts(InMemorySource source) {
        return ArtefactDetector.findArtefacts(source.toSignal(START), 1, RATE_HZ, ArtefactParameters.DEFAULT);
    }

    private static void assertMasksOnly(InMemorySource source, int from, int to) {
        List<ArtefactDetector.Artefact> spans = findArtefacts(source);
        assertEquals(1, spans.size());
        long before = START + from - spans.getFirst().start();
        long after = spans.getFirst().end() - START - to;
        assertTrue(before >= 0 && before <= 100 && after >= 0 && after <= 100, before + " and " + after);
    }

    private static InMemorySource generateAmplifiedNoise(
            int channelCount, int amplifiedChannelCount, int from, int to, float factor) {
        InMemorySource source = InMemorySource.generateNoise(1, channelCount, 8000);
        for (int c = 0; c < amplifiedChannelCount; c++) {
            for (int t = from; t < to; t++) {
                source.values()[c][t] *= factor;
            }
        }
        return source;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 32})
    void masksSustainedHighPowerButNotBaselineNoise(int channelCount) {
        assertMasksOnly(generateAmplifiedNoise(channelCount, channelCount, 3000, 5000, 5), 3000, 5000);
        assertEquals(
                0,
                findArtefacts(InMemorySource.generateNoise(1, channelCount, 8000))
                        .size());
    }

    @Test
    void ignoresHighPowerOnFewProbeChannels() {
        assertEquals(
                0, findArtefacts(generateAmplifiedNoise(32, 8, 3000, 5000, 20)).size());
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 32})
    void masksBriefPulseAboveSpikePower(int channelCount) {
        assertMasksOnly(generateAmplifiedNoise(channelCount, channelCount, 3000, 3020, 200), 3000, 3020);
    }

    @ParameterizedTest
    @CsvSource({"1, 15", "1, 50", "1, 200", "4, 15", "4, 50"})
    void keepsBurstOfHighAmplitudeSpikes(int channelCount, double amplitude) {
        for (int first = 3000; first < 3016; first++) {
            InMemorySource source = InMemorySource.generateNoise(first, channelCount, 6000);
            for (int spike = 0; spike < 8; spike++) {
                for (int c = 0; c < channelCount; c++) {
                    source.addSpike(c, first + 60 * spike, amplitude * (1 - 0.1 * c));
                }
            }
            assertEquals(0, findArtefacts(source).size(), "from sample " + first);
        }
    }
}
