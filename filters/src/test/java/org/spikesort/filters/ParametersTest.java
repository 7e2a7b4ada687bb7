package org.spikesort.filters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.spikesort.filters.channels.ChannelParameters;
import org.spikesort.filters.channels.EventShapeParameters;
import org.spikesort.filters.channels.FaultParameters;
import org.spikesort.filters.drift.MotionParameters;
import org.spikesort.filters.noise.ArtefactParameters;

class ParametersTest {
    static Stream<Record> listDefaults() {
        return Stream.<Record>of(PreprocessingParameters.DEFAULT, ChannelParameters.DEFAULT, MotionParameters.DEFAULT)
                .flatMap(ParametersTest::flattenRecords);
    }

    private static Stream<Record> flattenRecords(Record parameters) {
        return Stream.concat(
                Stream.of(parameters),
                Arrays.stream(parameters.getClass().getRecordComponents())
                        .filter(component -> component.getType().isRecord())
                        .map(component -> (Record) ParameterRecords.readComponent(parameters, component))
                        .flatMap(ParametersTest::flattenRecords));
    }

    private static String getRejectionMessage(Record parameters, String name, Object value) {
        return String.valueOf(assertThrows(
                        IllegalArgumentException.class,
                        () -> ParameterRecords.replaceComponent(parameters, name, value),
                        name + " = " + value)
                .getMessage());
    }

    @ParameterizedTest
    @MethodSource("listDefaults")
    void rejectsNegativeAndNonFiniteValuesOfEveryComponent(Record parameters) {
        assertInstanceOf(Serializable.class, parameters);
        for (RecordComponent component : parameters.getClass().getRecordComponents()) {
            List<?> invalidValues = switch (ParameterRecords.readComponent(parameters, component)) {
                case Integer _ -> List.of(-1);
                case Float _ -> List.of(-1f, Float.NaN, Float.POSITIVE_INFINITY);
                case Double _ -> List.of(-1.0, Double.NaN, Double.POSITIVE_INFINITY);
                case Record _ -> List.of();
                default -> throw new AssertionError("unsupported component " + component);
            };
            for (Object value : invalidValues) {
                String message = getRejectionMessage(parameters, component.getName(), value);
                assertTrue(message.startsWith(component.getName() + " must be "), message);
                assertTrue(message.endsWith(", got " + value), message);
            }
        }
    }

    @Test
    void rejectsFractionsAboveTheirRange() {
        assertEquals(
                "flatQuantile must be from 0 to 1, got 30.0",
                getRejectionMessage(FaultParameters.DEFAULT, "flatQuantile", 30.0));
        assertEquals(
                "channelQuantile must be at least 0 and below 1, got 1.0",
                getRejectionMessage(ArtefactParameters.DEFAULT, "channelQuantile", 1.0));
    }

    @Test
    void rejectsInconsistentComponents() {
        assertEquals(
                "baselineMs must be at most marginMs (4.0), got 5.0",
                getRejectionMessage(EventShapeParameters.DEFAULT, "baselineMs", 5.0));
        assertEquals(
                "minNeighbourCount must be at most neighbourCount (8), got 9",
                getRejectionMessage(FaultParameters.DEFAULT, "minNeighbourCount", 9));
    }
}
