package org.spikesort.compute.statistics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QuantilesTest {
    @Test
    void medianAveragesMiddleValuesWithoutModifyingInput() {
        double[] values = {4, 1, 3, 2};
        assertEquals(2.5, Quantiles.computeMedian(values));
        assertArrayEquals(new double[] {4, 1, 3, 2}, values);
        assertEquals(3, Quantiles.computeMedian(new double[] {9, 1, 3}));
    }

    @Test
    void selectsNearestRank() {
        double[] values = {50, 10, 40, 20, 30};
        assertEquals(10, Quantiles.selectQuantile(values, 0));
        assertEquals(20, Quantiles.selectQuantile(values, 0.3));
        assertEquals(30, Quantiles.selectQuantile(values, 0.4));
        assertEquals(50, Quantiles.selectQuantile(values, 1));
    }

    @Test
    void upperMedianMatchesSortedValues() {
        Random random = new Random(1);
        for (int count = 1; count < 200; count++) {
            double[] doubles = random.ints(count, -9, 10).asDoubleStream().toArray();
            float[] floats = new float[count];
            for (int i = 0; i < count; i++) {
                floats[i] = (float) doubles[i];
            }
            double expected = Arrays.stream(doubles).sorted().toArray()[count / 2];
            assertEquals(expected, Quantiles.selectUpperMedian(doubles));
            assertEquals(expected, Quantiles.selectUpperMedian(floats));
        }
    }

    @Test
    void handlesEmptyInput() {
        assertEquals(Double.NaN, Quantiles.computeMedian(new double[0]));
        assertEquals(0, Quantiles.selectQuantile(new double[0], 0.9));
        assertEquals(0, Quantiles.selectUpperMedian(new float[0]));
    }

    @Test
    void rejectsFractionOutsideUnitInterval() {
        assertThrows(IllegalArgumentException.class, () -> Quantiles.selectQuantile(new double[1], 50));
    }
}
