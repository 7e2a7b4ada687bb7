package org.spikesort.experiments.image;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceptiveFieldTypeTest {
    private static ReceptiveFieldType classifyRotatedField(double angle, DoubleBinaryOperator shape) {
        float[] field = new float[14 * 14];
        for (int i = 0; i < field.length; i++) {
            int y = i / 14 - 6;
            int x = i % 14 - 8;
            field[i] = (float) shape.applyAsDouble(
                    x * Math.cos(angle) + y * Math.sin(angle), y * Math.cos(angle) - x * Math.sin(angle));
        }
        return ReceptiveFieldType.classifyField(field, 14);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.4, 0.8, 1.57, 2.4})
    void classifiesWaveletsSpotsAndNoiseAtAnyAngle(double angle) {
        Random random = new Random(1);
        assertEquals(
                ReceptiveFieldType.ORIENTED,
                classifyRotatedField(angle, (u, v) -> Math.sin(u) * Math.exp(-(u * u + v * v) / 12)));
        assertEquals(
                ReceptiveFieldType.GLOBULAR,
                classifyRotatedField(angle, (u, v) -> (u * u + v * v - 8) * Math.exp(-(u * u + v * v) / 8)));
        assertEquals(ReceptiveFieldType.OTHER, classifyRotatedField(angle, (u, v) -> random.nextGaussian()));
    }
}
