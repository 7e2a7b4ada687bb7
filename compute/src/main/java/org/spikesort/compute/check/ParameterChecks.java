package org.spikesort.compute.check;

/** Range checks for parameter records. Each throws {@link IllegalArgumentException}, also for NaN and infinity. */
public final class ParameterChecks {
    private ParameterChecks() {}

    public static void requireFinite(String name, Number value) {
        require(true, name, value, "finite");
    }

    public static void requirePositive(String name, Number value) {
        require(value.doubleValue() > 0, name, value, "finite and positive");
    }

    public static void requireNonNegative(String name, Number value) {
        require(value.doubleValue() >= 0, name, value, "finite and at least 0");
    }

    public static void requireAboveOne(String name, Number value) {
        require(value.doubleValue() > 1, name, value, "finite and greater than 1");
    }

    public static void requireFraction(String name, Number value) {
        require(value.doubleValue() >= 0 && value.doubleValue() <= 1, name, value, "from 0 to 1");
    }

    public static void requireFractionBelowOne(String name, Number value) {
        require(value.doubleValue() >= 0 && value.doubleValue() < 1, name, value, "at least 0 and below 1");
    }

    public static void requireAtLeast(String name, int value, int min) {
        require(value >= min, name, value, "at least " + min);
    }

    public static void requireAtMost(String name, Number value, String limitName, Number limit) {
        require(value.doubleValue() <= limit.doubleValue(), name, value, "at most " + limitName + " (" + limit + ")");
    }

    public static void requireLess(String name, Number value, String limitName, Number limit) {
        require(value.doubleValue() < limit.doubleValue(), name, value, "less than " + limitName + " (" + limit + ")");
    }

    private static void require(boolean inRange, String name, Number value, String range) {
        if (!inRange || !Double.isFinite(value.doubleValue())) {
            throw new IllegalArgumentException(name + " must be " + range + ", got " + value);
        }
    }
}
