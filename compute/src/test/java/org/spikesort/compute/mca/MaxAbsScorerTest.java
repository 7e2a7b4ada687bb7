package org.spikesort.compute.mca;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaxAbsScorerTest {
    private final Random random = new Random(1);

    private float[] generateGaussian(int length) {
        float[] values = new float[length];
        IntStream.range(0, length).forEach(i -> values[i] = (float) random.nextGaussian());
        return values;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 29})
    void vectorKernelsAreBitIdenticalToScalar(int size) {
        MaxAbsScorer scorer = new MaxAbsScorer(size, size);
        MaxAbsTopTwo vector = new MaxAbsTopTwo(size);
        MaxAbsTopTwo scalar = new MaxAbsTopTwo(size);
        for (int h = 0; h < size; h++) {
            float[] element = generateGaussian(size);
            scorer.setElement(h, element);
            scorer.getScales()[h] = (float) random.nextGaussian();
            vector.addElement(h, element, scorer.getScales()[h]);
            scalar.addElementFrom(0, h, element, scorer.getScales()[h]);
        }
        assertArrayEquals(
                new float[][] {scalar.largest, scalar.secondLargest, scalar.argmax},
                new float[][] {vector.largest, vector.secondLargest, vector.argmax});
        float[] point = generateGaussian(size);
        float[] mean = generateGaussian(size);
        int[] dimensions = IntStream.range(0, size).filter(d -> d % 3 != 1).toArray();
        scorer.computeSums(point, mean, dimensions, dimensions.length);
        float[][] sums = {scorer.scores.clone(), scorer.energies.clone(), scorer.excessErrors.clone()};
        scorer.computeSumsScalar(point, mean, dimensions, dimensions.length);
        assertArrayEquals(new float[][] {scorer.scores, scorer.energies, scorer.excessErrors}, sums);
    }
}
