package org.spikesort.sorter.parameters;

import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.lang.reflect.RecordComponent;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Converts parameter records and their values. */
public final class ParameterValues {
    private ParameterValues() {}

    /**
     * Returns the components of a public record in declaration order, by their names in snake case. Nested records
     * become nested maps, so the result can be written as JSON.
     */
    public static Map<String, Object> toMap(Record parameters) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (RecordComponent component : parameters.getClass().getRecordComponents()) {
            try {
                Object value = component.getAccessor().invoke(parameters);
                values.put(toSnakeCase(component.getName()), value instanceof Record nested ? toMap(nested) : value);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("cannot read " + component + " of " + parameters.getClass(), e);
            }
        }
        return Collections.unmodifiableMap(values);
    }

    /** Returns an immutable copy of the parameter {@code name}, whose values must be positive and at least one. */
    public static <T extends Number> List<T> copyPositiveValues(String name, List<T> values) {
        requirePositive(name + ".size()", values.size());
        for (T value : values) {
            requirePositive(name, value);
        }
        return List.copyOf(values);
    }

    public static float[] toFloatArray(List<Float> values) {
        float[] array = new float[values.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = values.get(i);
        }
        return array;
    }

    private static String toSnakeCase(String name) {
        StringBuilder result = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (Character.isUpperCase(name.charAt(i))) {
                result.append('_');
            }
            result.append(Character.toLowerCase(name.charAt(i)));
        }
        return result.toString();
    }
}
