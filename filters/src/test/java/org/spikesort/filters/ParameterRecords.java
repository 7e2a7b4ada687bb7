package org.spikesort.filters;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;

/** Reflective access to parameter records, for tests that vary one component. */
public final class ParameterRecords {
    private ParameterRecords() {}

    static Object readComponent(Record parameters, RecordComponent component) {
        try {
            return component.getAccessor().invoke(parameters);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + component, e);
        }
    }

    /** Returns a copy of {@code parameters} with one component replaced, or throws what its constructor throws. */
    @SuppressWarnings("unchecked")
    public static <R extends Record> R replaceComponent(R parameters, String name, Object value) {
        RecordComponent[] components = parameters.getClass().getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        Object[] arguments = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            types[i] = components[i].getType();
            arguments[i] = components[i].getName().equals(name) ? value : readComponent(parameters, components[i]);
        }
        try {
            return (R) parameters.getClass().getConstructor(types).newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            if (e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw new LinkageError("cannot construct " + parameters.getClass(), e);
        }
    }
}
