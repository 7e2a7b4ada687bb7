package org.spikesort.sorter.units;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.spikesort.models.sequence.parameters.IdscParameters;
import org.spikesort.sorter.quality.QualityMetrics;
import org.spikesort.sorter.quality.QualityParameters;
import org.spikesort.sorter.spikes.SpikeTrain;

class UnitFilterTest {
    private static final int RATE_HZ = 30_000;
    private static final UnitFilter FILTER = new UnitFilter(
            UnitFilterParameters.DEFAULT,
            new QualityMetrics(QualityParameters.DEFAULT, IdscParameters.DEFAULT.refractory()));

    /** Tests a low-SNR train of one minute, at whose rate a Poisson train has about one ISI violation. */
    private static boolean isIsolated(float probability, int violationCount) {
        Random random = new Random(1);
        SpikeTrain.Builder train = new SpikeTrain.Builder(0);
        for (int i = 0; i < 200; i++) {
            long sample = 9000L * i + random.nextInt(8000);
            train.add(sample, 6, probability, 0);
            if (i < violationCount) {
                train.add(sample + 36, 6, probability, 0);
            }
        }
        return FILTER.isIsolated(train.build(), 60, RATE_HZ);
    }

    @Test
    void acceptsHighProbabilityTrainWithOneIsiViolation() {
        assertTrue(isIsolated(0.93f, 1));
        assertFalse(isIsolated(0.93f, 2));
    }

    @Test
    void rejectsLowProbabilityTrainWithAnyIsiViolation() {
        assertTrue(isIsolated(0.83f, 0));
        assertFalse(isIsolated(0.83f, 1));
    }
}
