package org.spikesort.compute.statistics;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MultichannelWaveformTest {
    private final MultichannelWaveform waveform =
            new MultichannelWaveform(new int[] {2, 5}, new float[][] {{3, 0}, {0, 4}});

    @Test
    void cosineUsesCommonChannelsAndFullNorms() {
        var other = new MultichannelWaveform(new int[] {5, 7}, new float[][] {{0, 6}, {8, 0}});
        assertEquals(5, waveform.getNorm());
        assertEquals(1, waveform.computeCosineSimilarity(waveform));
        assertEquals(24.0 / 50, waveform.computeCosineSimilarity(other));
    }

    @Test
    void cosineIsZeroForDisjointOrZeroWaveforms() {
        var disjoint = new MultichannelWaveform(new int[] {3}, new float[][] {{1, 1}});
        assertEquals(0, waveform.computeCosineSimilarity(disjoint));
        assertEquals(0, waveform.computeCosineSimilarity(MultichannelWaveform.ZERO));
    }
}
