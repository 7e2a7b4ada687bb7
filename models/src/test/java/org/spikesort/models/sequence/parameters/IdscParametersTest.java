package org.spikesort.models.sequence.parameters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import org.junit.jupiter.api.Test;

class IdscParametersTest {
    private static void assertNumericAndSerializable(Class<?> type) {
        if (type.isPrimitive()) {
            return;
        }
        assertTrue(type.isRecord() && Serializable.class.isAssignableFrom(type), type.getName());
        for (RecordComponent component : type.getRecordComponents()) {
            assertNumericAndSerializable(component.getType());
        }
    }

    @Test
    void containsOnlyPrimitivesAndSerializableRecords() {
        assertNumericAndSerializable(IdscParameters.class);
    }

    @Test
    void rejectsValueOutOfRangeByName() {
        Exception exception = assertThrows(
                IllegalArgumentException.class, () -> new CorrelogramParameters.Episode(1000, 1.5, 0.6, 50));
        assertEquals("pairFraction must be from 0 to 1, got 1.5", exception.getMessage());
    }

    @Test
    void rejectsNonFiniteValues() {
        for (double windowMs : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
            assertThrows(
                    IllegalArgumentException.class, () -> new CorrelogramParameters.Episode(windowMs, 0.1, 0.6, 50));
        }
    }

    @Test
    void rejectsUnorderedBinEdges() {
        Exception exception =
                assertThrows(IllegalArgumentException.class, () -> new PriorParameters.IsiBins(4, 9, 6, 14, 22));
        assertEquals("secondEdgeMs must be less than thirdEdgeMs (6.0), got 9.0", exception.getMessage());
    }
}
