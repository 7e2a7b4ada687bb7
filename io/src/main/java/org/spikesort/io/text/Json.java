package org.spikesort.io.text;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/**
 * A node of a JSON document, or of any other tree of maps, lists, numbers and strings. Keys match case-insensitively.
 * Requesting the wrong type throws a {@link BadInputException} that names the file and the key.
 */
public final class Json {
    private static final int MAX_VALUES = 1_000_000;

    private final Path file;
    private final String location;
    private final @Nullable Object value;

    private Json(Path file, String location, @Nullable Object value) {
        this.file = file;
        this.location = location;
        this.value = value;
    }

    /** Wraps a {@code value} of maps, lists, numbers and strings that was parsed from {@code file}. */
    public static Json of(Path file, @Nullable Object value) {
        return new Json(file, "its content", value);
    }

    /** Reads and parses {@code file}. */
    public static Json read(Path file) {
        return parse(file, Text.read(file));
    }

    /** Parses {@code text} from its first opening brace. Error messages name {@code file}. */
    public static Json parse(Path file, String text) {
        if (text.length() > MAX_VALUES
                && text.chars().filter(c -> c == ',' || c == '[' || c == '{').count() > MAX_VALUES) {
            throw BadInputException.broken(file, "it has more than the limit of " + MAX_VALUES + " values");
        }
        try {
            return of(file, JSON.std.anyFrom(text.substring(Math.max(0, text.indexOf('{')))));
        } catch (JacksonException e) {
            String line =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw BadInputException.broken(file, "it is not valid JSON" + line + " (" + e.getOriginalMessage() + ")");
        }
    }

    /**
     * Serialises maps, lists, arrays, numbers, booleans, strings and nulls as indented JSON. Pass null instead of NaN.
     */
    public static String write(Object value) {
        return JSON.std
                .with(JSON.Feature.PRETTY_PRINT_OUTPUT, JSON.Feature.WRITE_NULL_PROPERTIES)
                .asString(value);
    }

    /** Returns the member {@code key} of an object. If there is none, {@link #isPresent} is false for the result. */
    public Json get(String key) {
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                if (key.equalsIgnoreCase(String.valueOf(entry.getKey()))) {
                    return new Json(file, key, entry.getValue());
                }
            }
        }
        return new Json(file, key, null);
    }

    /** Returns the underlying maps, lists, numbers and strings. */
    public @Nullable Object getValue() {
        return value;
    }

    /** Returns whether this value and {@code other} serialise to the same JSON. */
    public boolean hasSameJson(@Nullable Object other) {
        return (value == null || other == null)
                ? Objects.equals(value, other)
                : write(value).equals(write(other));
    }

    /** Returns whether the value exists and is not null. */
    public boolean isPresent() {
        return value != null;
    }

    /** Returns whether the value is a list, so that {@link #asList} would succeed. */
    public boolean isList() {
        return value instanceof List<?>;
    }

    /** Returns the items of a list. */
    public List<Json> asList() {
        if (!(value instanceof List<?> items)) {
            throw createTypeError("a list");
        }
        List<Json> list = new ArrayList<>(items.size());
        for (Object item : items) {
            list.add(new Json(file, location, item));
        }
        return list;
    }

    /** Returns the members of an object, in file order. */
    public Map<String, Json> asMap() {
        if (!(value instanceof Map<?, ?> map)) {
            throw createTypeError("a set of named values");
        }
        Map<String, Json> members = new LinkedHashMap<>();
        map.forEach((key, member) -> members.put(String.valueOf(key), new Json(file, location, member)));
        return members;
    }

    /** Returns a string, number or boolean as text. */
    public String asText() {
        if (value == null || value instanceof Map<?, ?> || value instanceof List<?>) {
            throw createTypeError("a single value");
        }
        return value.toString();
    }

    /** Returns a string, number or boolean as text, or {@code defaultValue} if the value is absent. */
    public String asText(String defaultValue) {
        return isPresent() ? asText() : defaultValue;
    }

    /** Returns the value as a finite number. It may be written as a string. */
    public double asNumber() {
        return Text.parseNumber(file, location, asText());
    }

    /** Returns the value as an integer. It may be written as a string. */
    public int asInt() {
        return Text.parseInt(file, location, asText());
    }

    private BadInputException createTypeError(String expectedType) {
        return BadInputException.broken(
                file, location + (value == null ? " is missing" : " does not hold " + expectedType));
    }
}
