package org.spikesort.models.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwoModeFitTest {
    /** Fits 1000 standard normal values, of which the first {@code shiftedCount} are shifted by 8. */
    private static TwoModeFit fitMixture(int seed, int shiftedCount) {
        Random random = new Random(seed);
        float[] values = new float[1000];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian() + (i < shiftedCount ? 8 : 0);
        }
        return TwoModeFit.fitValues(values, 8, ClusteringParameters.DEFAULT);
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 100, 500, 985})
    void placesThresholdBetweenTwoModes(int shiftedCount) {
        TwoModeFit fit = fitMixture(shiftedCount, shiftedCount);
        assertEquals(4, fit.threshold(), 2);
        assertTrue(fit.separation() > 6, fit.toString());
        assertTrue(fit.gainNats() > 20, fit.toString());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void findsNoSeparatedModesInOneGaussian(int seed) {
        TwoModeFit fit = fitMixture(seed, 0);
        assertTrue(
                fit.separation() < ClusteringParameters.DEFAULT.minSeparationSd() || fit.gainNats() < 0,
                fit.toString());
    }
}
