package org.spikesort.sorter.spikes;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.api.Test;

class SpikeTrainTest {
    private static SpikeTrain.Builder createBuilder(float probability, long... samples) {
        SpikeTrain.Builder builder = new SpikeTrain.Builder(0);
        for (long sample : samples) {
            builder.add(sample, 10, probability, 0);
        }
        return builder;
    }

    @Test
    void mergeKeepsTimeOrderAndTheMoreProbableDuplicate() {
        SpikeTrain lowProbability = createBuilder(0.6f, 100, 300, 500).build();
        SpikeTrain highProbability = createBuilder(0.9f, 0, 292, 400, 488).build();
        assertArrayEquals(
                new long[] {10, 100, 302, 410, 498},
                lowProbability.mergeWith(highProbability, 10, 5).samples());
    }

    @Test
    void shiftsSuppressedSpikesWithTheirTrainAndCountsThemOnce() {
        SpikeTrain.Builder other = createBuilder(1, 200);
        other.addSuppressed(230);
        other.addSuppressed(92);
        SpikeTrain merged = createBuilder(1, 100).build().mergeWith(other.build(), 10, 5);
        assertArrayEquals(new long[] {100, 210, 240}, merged.getSamplesWithoutRefractoryPrior(5));
    }

    @Test
    void builtTrainIsIndependentOfItsBuilder() {
        SpikeTrain.Builder builder = createBuilder(0.5f, 100);
        SpikeTrain train = builder.build();
        builder.add(102, 10, 1, 5);
        assertArrayEquals(new long[] {100}, train.samples());
    }
}
