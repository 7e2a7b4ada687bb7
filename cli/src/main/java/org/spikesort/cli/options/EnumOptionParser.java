package org.spikesort.cli.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.spikesort.io.BadInputException;
import org.spikesort.io.text.Text;

/** Converts between enum constants and kebab-case option values. */
public final class EnumOptionParser {
    private EnumOptionParser() {}

    /** Returns the constant that {@code value} names, ignoring case. {@code flag} is used in the error message. */
    public static <E extends Enum<E>> E parseConstant(String flag, String value, E[] constants) {
        List<String> names = listNames(constants);
        int index = names.indexOf(toKebabCase(value.strip()));
        if (index < 0) {
            throw new BadInputException(
                    flag + " cannot be " + Text.quote(value) + ". Choose from " + String.join(", ", names) + ".");
        }
        return constants[index];
    }

    static List<String> listNames(Enum<?>[] constants) {
        List<String> names = new ArrayList<>();
        for (Enum<?> constant : constants) {
            names.add(toKebabCase(constant.name()));
        }
        return names;
    }

    private static String toKebabCase(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
