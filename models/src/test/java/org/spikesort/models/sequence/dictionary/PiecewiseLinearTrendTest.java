package org.spikesort.models.sequence.dictionary;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.spikesort.models.sequence.parameters.TrendParameters;

class PiecewiseLinearTrendTest {
    @Test
    void interpolatesBetweenKnotsAndIsConstantBeyond() {
        PiecewiseLinearTrend trend = new PiecewiseLinearTrend(new float[] {1, 3, 2}, 4e9);
        assertEquals(1, trend.evaluateAt(-5));
        assertEquals(1, trend.evaluateAt(2_000_000_000L));
        assertEquals(1.5, trend.evaluateAt(3_000_000_000L), 1e-6);
        assertEquals(2.5, trend.evaluateAt(8_000_000_000L), 1e-6);
        assertEquals(2, trend.evaluateAt(99_000_000_000L));
    }

    @Test
    void returnsWeightedMeanWithoutEvidenceOfChange() {
        float[] smoothed = PiecewiseLinearTrend.smoothValues(
                new double[] {1.1, 0.9, 55, 1.2}, new double[] {100, 50, 0, 50}, TrendParameters.DEFAULT);
        assertArrayEquals(new float[] {1.075f, 1.075f, 1.075f, 1.075f}, smoothed, 1e-4f);
    }

    @Test
    void smoothsRampAcrossGap() {
        Random random = new Random(1);
        double[] values = new double[60];
        double[] precisions = new double[60];
        Arrays.setAll(values, i -> i / 10 == 3 ? 0 : 1 + i / 60.0 + 0.1 * random.nextGaussian());
        Arrays.setAll(precisions, i -> i / 10 == 3 ? 0 : 100);
        float[] smoothed = PiecewiseLinearTrend.smoothValues(values, precisions, TrendParameters.DEFAULT);
        double squares = 0;
        for (int i = 0; i < 60; i++) {
            squares += Math.pow(smoothed[i] - (1 + i / 60.0), 2);
        }
        assertEquals(0, Math.sqrt(squares / 60), 0.06);
    }

    @Test
    void returnsOneWithoutMeasurements() {
        assertArrayEquals(
                new float[] {1, 1, 1},
                PiecewiseLinearTrend.smoothValues(new double[3], new double[3], TrendParameters.DEFAULT));
    }
}
