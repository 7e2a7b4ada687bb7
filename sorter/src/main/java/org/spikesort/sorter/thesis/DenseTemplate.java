package org.spikesort.sorter.thesis;

import java.io.Serializable;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Sinc;

/**
 * A full-rank waveform, stored frame by frame, that is zero beyond its ends.
 *
 * @param count the number of spikes that were averaged
 */
@SuppressWarnings("ArrayRecordComponent")
record DenseTemplate(float[] values, int channels, double count) implements Serializable {
    /**
     * The least-squares fit of one template to another.
     *
     * @param lag the delay of the fitted template, in frames
     * @param scale its scale factor
     * @param residualFraction the fraction of the other template's energy that remains, less the noise expected in both
     *     means
     */
    record Fit(double lag, double scale, double residualFraction) {}

    int getFrameCount() {
        return values.length / channels;
    }

    float computeEnergy() {
        return Kernels.BEST.dot(values, 0, values, 0, values.length);
    }

    int findPeakFrame() {
        return findPeakIndex() / channels;
    }

    int findPeakChannel() {
        return findPeakIndex() % channels;
    }

    private int findPeakIndex() {
        int peak = 0;
        for (int i = 1; i < values.length; i++) {
            peak = Math.abs(values[i]) > Math.abs(values[peak]) ? i : peak;
        }
        return peak;
    }

    /** Interpolates {@code frameCount} frames from the fractional position {@code from}. */
    float[] interpolateFrames(double from, int frameCount) {
        float[] out = new float[frameCount * channels];
        int floor = (int) Math.floor(from);
        for (int first = floor - Sinc.RADIUS + 1; first <= floor + Sinc.RADIUS; first++) {
            int begin = Math.max(0, -first);
            int count = Math.min(frameCount, getFrameCount() - first) - begin;
            if (count > 0) {
                Kernels.BEST.addScaled(
                        out,
                        begin * channels,
                        count * channels,
                        values,
                        (first + begin) * channels,
                        Sinc.computeWeight(first - from));
            }
        }
        return out;
    }

    /** Returns the temporal derivative, per frame. */
    float[] computeDerivative() {
        float[] derivative = interpolateFrames(0.5, getFrameCount());
        Kernels.BEST.addScaled(derivative, 0, derivative.length, interpolateFrames(-0.5, getFrameCount()), 0, -1);
        return derivative;
    }

    /** Returns the best fit to {@code other} at lags within {@code radius} of the lag that aligns the extrema. */
    Fit fitTo(DenseTemplate other, int radius, double lagStep) {
        int alignedLag = other.findPeakFrame() - findPeakFrame();
        Fit best = new Fit(alignedLag, 0, Double.POSITIVE_INFINITY);
        for (int step = (int) (-radius / lagStep); step <= radius / lagStep; step++) {
            double lag = alignedLag + step * lagStep;
            float[] shifted = interpolateFrames(-lag, other.getFrameCount());
            double score = Math.max(0, Kernels.BEST.dot(shifted, 0, other.values, 0, shifted.length));
            double scale = score / (Kernels.BEST.dot(shifted, 0, shifted, 0, shifted.length) + Float.MIN_NORMAL);
            double noise = shifted.length * (scale * scale / count + 1 / other.count);
            double residualFraction = 1 - (scale * score + noise) / other.computeEnergy();
            best = residualFraction < best.residualFraction() && score > 0
                    ? new Fit(lag, scale, residualFraction)
                    : best;
        }
        return best;
    }
}
