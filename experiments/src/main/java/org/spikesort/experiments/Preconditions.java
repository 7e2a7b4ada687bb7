package org.spikesort.experiments;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;

/** Checks of settings and data that throw {@link BadInputException}. */
public final class Preconditions {
    private Preconditions() {}

    /** Throws unless {@code condition} is true. {@code message} should name the cause and the remedy. */
    public static void require(boolean condition, String message) {
        if (!condition) {
            throw new BadInputException(message);
        }
    }

    /** Throws unless {@code value} is from {@code min} to {@code max} inclusive, or null, which selects the default. */
    public static void requireRange(String flag, @Nullable Integer value, int min, int max) {
        require(
                value == null || (value >= min && value <= max),
                flag + " is " + value + ", but must be from " + min + " to " + max + ".");
    }

    /**
     * Runs {@code computation}, and rethrows an {@link ArithmeticException}, which reports divergence, as bad input.
     */
    public static <T> T requireConvergence(Supplier<T> computation) {
        try {
            return computation.get();
        } catch (ArithmeticException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }
}
