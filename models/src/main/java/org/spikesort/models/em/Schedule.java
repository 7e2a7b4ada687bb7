package org.spikesort.models.em;

import java.io.Serializable;

/** The number of iterations, and the ramps of the temperature, the parameter noise and the data cut over them. */
public record Schedule(int iterations, Ramp temperature, Ramp noise, Ramp cut) implements Serializable {
    /**
     * A value that equals {@code from} until {@code start}, changes linearly until {@code end}, and then equals
     * {@code to}. The last two components are fractions of the iterations, from 0 to 1.
     */
    public record Ramp(double from, double to, double start, double end) implements Serializable {
        public static final Ramp ZERO = constant(0);

        /** Returns a ramp that equals {@code value} in every iteration. */
        public static Ramp constant(double value) {
            return new Ramp(value, value, 0, 0);
        }

        double evaluateAt(double fraction) {
            return fraction >= end ? to : from + (to - from) * Math.max(0, (fraction - start) / (end - start));
        }
    }

    public Schedule {
        if (iterations < 1) {
            throw new IllegalArgumentException("iterations must be at least 1, got " + iterations);
        }
    }

    /** Plain EM: no annealing, no noise and no cut. */
    public static Schedule plain(int iterations) {
        return new Schedule(iterations, Ramp.ZERO, Ramp.ZERO, Ramp.ZERO);
    }

    /** Returns a copy with another temperature ramp. */
    public Schedule withTemperature(Ramp ramp) {
        return new Schedule(iterations, ramp, noise, cut);
    }

    /** Returns a copy with another parameter noise ramp. */
    public Schedule withNoise(Ramp ramp) {
        return new Schedule(iterations, temperature, ramp, cut);
    }

    /** Returns a copy with another data cut ramp. */
    public Schedule withCut(Ramp ramp) {
        return new Schedule(iterations, temperature, noise, ramp);
    }

    /** Returns whether all ramps have ended by {@code iteration} and the parameter noise is zero. */
    boolean isSteadyFrom(int iteration) {
        double fraction = (double) iteration / iterations;
        return fraction >= Math.max(temperature.end(), Math.max(noise.end(), cut.end())) && noise.to() == 0;
    }

    /** Evaluates the ramps at the zero-based {@code iteration}. */
    public IterationSettings step(int iteration) {
        double fraction = (double) iteration / iterations;
        return new IterationSettings(
                iteration,
                iterations,
                temperature.evaluateAt(fraction),
                noise.evaluateAt(fraction),
                cut.evaluateAt(fraction));
    }
}
