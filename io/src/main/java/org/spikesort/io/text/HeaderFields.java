package org.spikesort.io.text;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;

/** The key-value pairs of an acquisition system's text header. Names match case-insensitively. */
public final class HeaderFields {
    private static final int MAX_FIELDS = 10_000;

    private final Path file;
    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /**
     * Parses {@code text}. {@code fieldPattern} matches one field, with its name in group 1 and its value in group 2.
     */
    public HeaderFields(Path file, String text, Pattern fieldPattern) {
        this.file = file;
        for (Matcher field = fieldPattern.matcher(text); field.find() && values.size() < MAX_FIELDS; ) {
            values.put(field.group(1), field.group(2).strip());
        }
    }

    /** Returns whether the field {@code name} is present and not empty. */
    public boolean hasField(String name) {
        return !getText(name).isEmpty();
    }

    /** Returns the field {@code name}, or the empty string if it is absent. */
    public String getText(String name) {
        return values.getOrDefault(name, "");
    }

    /** Returns the required field {@code name} as a finite number. */
    public double getNumber(String name) {
        return Text.parseNumber(file, name, requireText(name));
    }

    /** Returns the field {@code name} as a finite number, or {@code defaultValue} if it is absent. */
    public double getNumber(String name, double defaultValue) {
        return hasField(name) ? getNumber(name) : defaultValue;
    }

    /** Returns the required field {@code name} as an integer. */
    public int getInt(String name) {
        return Text.parseInt(file, name, requireText(name));
    }

    /** Returns the field {@code name}, or throws if it is absent or empty. */
    public String requireText(String name) {
        if (!hasField(name)) {
            throw BadInputException.broken(file, "its header has no " + name);
        }
        return getText(name);
    }

    /** Parses {@code text} as a local time in the system time zone; null if it does not match {@code pattern}. */
    public static @Nullable OffsetDateTime parseLocalTime(String text, String pattern) {
        try {
            return LocalDateTime.parse(text, DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH))
                    .atZone(ZoneId.systemDefault())
                    .toOffsetDateTime();
        } catch (DateTimeException e) {
            return null;
        }
    }
}
