package org.spikesort.validation.simulation;

import java.io.Serializable;
import java.util.SplittableRandom;

/** A spike's time course: a small early peak, a skewed trough of amplitude 1 at time 0, and a slow repolarisation. */
final class SpikeShape implements Serializable {
    static final double BEFORE_MS = 1.2;
    static final double AFTER_MS = 3;

    private static final long serialVersionUID = 1L;
    private static final int STEPS_PER_MS = 100;

    private final float[] table = new float[(int) ((BEFORE_MS + AFTER_MS) * STEPS_PER_MS)];

    /** Samples a shape; {@code relativeWidth} runs from 0 (narrow interneuron) to 1 (broad pyramidal cell). */
    SpikeShape(double relativeWidth, SplittableRandom random) {
        double fallMs = 0.07 + 0.05 * relativeWidth + 0.02 * random.nextDouble();
        double riseMs = 0.09 + 0.1 * relativeWidth + 0.02 * random.nextDouble();
        double early = random.nextDouble(0.02, 0.2);
        double late = random.nextDouble(0.2, 0.45);
        double lateMs = 0.35 + 0.5 * relativeWidth;
        double minValue = 0;
        double troughMs = 0;
        for (int pass = 0; pass < 2; pass++) {
            // Pass 0 locates the trough, which the adjacent peaks displace; pass 1 shifts it to time 0.
            double shiftMs = troughMs;
            double scale = pass == 0 ? 1 : -1 / minValue;
            for (int i = 0; i < table.length; i++) {
                double ms = (double) i / STEPS_PER_MS - BEFORE_MS + shiftMs;
                double value = early * evaluateGaussian(ms + 2.5 * fallMs, 1.5 * fallMs)
                        - evaluateGaussian(ms, ms < 0 ? fallMs : riseMs)
                        + late * evaluateGaussian(ms - lateMs, (ms < lateMs ? 0.4 : 0.7) * lateMs);
                table[i] = (float) (scale * value);
                if (pass == 0 && value < minValue) {
                    minValue = value;
                    troughMs = ms;
                }
            }
        }
    }

    /** Interpolates linearly at {@code ms} from the trough; returns 0 outside the table. */
    float interpolateValue(double ms) {
        double position = (ms + BEFORE_MS) * STEPS_PER_MS;
        int lowerIndex = (int) position;
        if (position < 0 || lowerIndex >= table.length - 1) {
            return 0;
        }
        return table[lowerIndex] + (float) (position - lowerIndex) * (table[lowerIndex + 1] - table[lowerIndex]);
    }

    private static double evaluateGaussian(double offset, double width) {
        return Math.exp(-offset * offset / (2 * width * width));
    }
}
