package org.spikesort.models.sequence.learning;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.parameters.ReservoirParameters;

class SpikeReservoirTest {
    private static final int CAPACITY = 200;
    private static final int SPIKE_COUNT = 20000;
    private static final long INTERVAL = 4000;

    /** Returns the spikes that keep their features. One spike in 1000 has a large misfit. */
    private static List<SpikeObservation> selectFeaturedSpikes() {
        SpikeReservoir reservoir = new SpikeReservoir(CAPACITY, ReservoirParameters.DEFAULT);
        for (int i = 0; i < SPIKE_COUNT; i++) {
            float misfit = i % 1000 == 1 ? 100 : i % 97;
            reservoir.add(new SpikeObservation(i * INTERVAL, 1, 1, new float[] {i}, misfit, false));
        }
        reservoir.finish();
        assertEquals(SPIKE_COUNT, reservoir.getSpikes().size());
        return reservoir.getSpikes().stream()
                .filter(SpikeObservation::hasFeatures)
                .toList();
    }

    @Test
    void boundsFeatureCountAndCoversWholeDuration() {
        List<SpikeObservation> featured = selectFeaturedSpikes();
        assertTrue(featured.size() <= (1 + ReservoirParameters.DEFAULT.misfitFraction()) * CAPACITY);
        assertEquals(
                10,
                featured.stream()
                        .filter(spike -> spike.misfit() < 90)
                        .map(spike -> spike.time() / (INTERVAL * SPIKE_COUNT / 10))
                        .distinct()
                        .count());
    }

    @Test
    void keepsFeaturesOfRareMisfits() {
        assertEquals(
                SPIKE_COUNT / 1000,
                selectFeaturedSpikes().stream()
                        .filter(spike -> spike.misfit() == 100)
                        .count());
    }
}
