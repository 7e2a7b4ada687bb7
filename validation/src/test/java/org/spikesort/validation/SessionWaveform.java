package org.spikesort.validation;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * The waveform of a neuron or an artefact in a {@link SessionRecording}, and its variation between spikes.
 *
 * @param peaksUv the amplitude on each channel
 * @param width the factor by which {@code shape} is stretched in time
 * @param widthSd the standard deviation of each spike's relative width
 * @param amplitudeSd the standard deviation of each spike's relative amplitude
 */
@SuppressWarnings("ArrayRecordComponent")
record SessionWaveform(Shape shape, double[] peaksUv, double width, double widthSd, double amplitudeSd) {
    /** A tabulated time course, with an extremum of about -1 at time 0. */
    enum Shape {
        SIMPLE_SPIKE(3, Shape::evaluateSimpleSpike),
        COMPLEX_SPIKE(10, Shape::evaluateComplexSpike),
        LIGHT_TRANSIENT(8, Shape::evaluateLightTransient);

        static final double BEFORE_MS = 1.5;
        private static final int STEPS_PER_MS = 200;

        final double afterMs;

        @SuppressWarnings("ImmutableEnumChecker")
        private final double[] table;

        Shape(double afterMs, DoubleUnaryOperator function) {
            this.afterMs = afterMs;
            table = new double[(int) ((BEFORE_MS + afterMs) * STEPS_PER_MS)];
            Arrays.setAll(table, i -> function.applyAsDouble((double) i / STEPS_PER_MS - BEFORE_MS));
        }

        /** Interpolates linearly at {@code ms} from the extremum; returns 0 outside the table. */
        double interpolateValue(double ms) {
            double position = (ms + BEFORE_MS) * STEPS_PER_MS;
            int index = (int) position;
            return position < 0 || index >= table.length - 1
                    ? 0
                    : table[index] + (position - index) * (table[index + 1] - table[index]);
        }

        private static double evaluateSimpleSpike(double ms) {
            return 0.34 * evaluateSechSquared((ms - 0.6) / 0.36) - 1.05 * evaluateSechSquared(ms / 0.17);
        }

        /** A simple spike, then three broader spikelets on a slow positive wave. */
        private static double evaluateComplexSpike(double ms) {
            double value = evaluateSimpleSpike(ms) + 0.2 * evaluateSechSquared((ms - 3.5) / 1.8);
            for (int spikelet = 1; spikelet <= 3; spikelet++) {
                value += (0.55 - 0.08 * spikelet) * evaluateSimpleSpike((ms - 1.85 * spikelet) / 1.3);
            }
            return value;
        }

        /** A step with a rise time of about 0.15 ms that decays with a time constant of 1.2 ms. */
        private static double evaluateLightTransient(double ms) {
            return -Math.exp(-ms / 1.2) / (1 + Math.exp(-(ms + 0.12) / 0.035));
        }

        private static double evaluateSechSquared(double argument) {
            return Math.pow(Math.cosh(argument), -2);
        }
    }

    /** Returns a simple spike whose width varies by 1.5% and whose amplitude varies by 6%. */
    static SessionWaveform createSpike(double width, double... peaksUv) {
        return new SessionWaveform(Shape.SIMPLE_SPIKE, peaksUv, width, 0.015, 0.06);
    }

    SessionWaveform withShape(Shape newShape) {
        return new SessionWaveform(newShape, peaksUv, width, widthSd, amplitudeSd);
    }

    SessionWaveform withVariation(double newWidthSd, double newAmplitudeSd) {
        return new SessionWaveform(shape, peaksUv, width, newWidthSd, newAmplitudeSd);
    }

    /** Returns a copy with {@code peaksUv} multiplied by {@code factor}. */
    SessionWaveform scalePeaks(double factor) {
        double[] scaledUv = Arrays.stream(peaksUv).map(peak -> factor * peak).toArray();
        return new SessionWaveform(shape, scaledUv, width, widthSd, amplitudeSd);
    }
}
