package org.spikesort.filters.channels;

import java.util.ArrayList;
import java.util.List;

/**
 * Detects events by their shape in {@code values[from, to)} of one unfiltered channel. Events within
 * {@link #computeMargin} samples of either end are not detected. Event times are indices into {@code values}.
 *
 * @param samplesPerMs the number of samples in a millisecond
 * @param noiseSd the channel's {@link ChannelStatistics#noiseSd}
 */
public record TraceEventDetector(
        float[] values, int from, int to, double samplesPerMs, double noiseSd, EventShapeParameters parameters) {
    /** Returns {@link EventShapeParameters#marginMs} in samples; at least 2. */
    public static int computeMargin(double samplesPerMs, EventShapeParameters parameters) {
        return (int) Math.max(2, Math.round(parameters.marginMs() * samplesPerMs));
    }

    /**
     * A candidate for an intracellular spike.
     *
     * @param peak the index of its maximum
     * @param rise its amplitude above the minimum of the preceding {@link EventShapeParameters#baselineMs}
     * @param widthMs its width at half of {@code rise}
     */
    public record ActionPotential(int peak, float rise, double widthMs) {}

    /**
     * Returns the peaks that rise steeply but not instantaneously, and fall again. A current step does not fall; its
     * capacitive transient is too abrupt or too narrow, and the rebound from a negative transient is slower than the
     * fall before it.
     */
    public List<ActionPotential> findActionPotentials() {
        List<ActionPotential> events = new ArrayList<>();
        int margin = computeMargin(samplesPerMs, parameters);
        int baselineLength = convertToSamples(parameters.baselineMs());
        int peakRadius = convertToSamples(parameters.peakRadiusMs());
        int abruptLag = Math.max(2, convertToSamples(parameters.abruptMs()));
        float threshold = (float) (parameters.minOnsetSd() * noiseSd);
        for (int t = from + margin; t < to - margin; t++) {
            float peakValue = values[t];
            if (peakValue - values[t - peakRadius] <= threshold || !isLocalExtremum(t, peakRadius, 1)) {
                continue;
            }
            float rise = peakValue - findMinimum(t - baselineLength, t);
            float maxChange = findMaxChange(t - baselineLength, t, abruptLag, 1);
            boolean gradual = maxChange < parameters.maxAbruptRiseFraction() * rise
                    && findMaxChange(t - baselineLength, t, abruptLag, -1) < maxChange;
            boolean steep = findMaxChange(t - baselineLength, t, convertToSamples(parameters.steepMs()), 1)
                    > parameters.minSteepRiseFraction() * rise;
            boolean falls = peakValue - findMinimum(t, t + margin) > parameters.minFallFraction() * rise;
            double widthMs = measureWidthAbove(t, peakValue - rise / 2, margin) / samplesPerMs;
            if (rise > parameters.minRiseSd() * noiseSd
                    && steep
                    && gradual
                    && falls
                    && widthMs > parameters.minWidthMs()) {
                events.add(new ActionPotential(t, rise, widthMs));
            }
        }
        return events;
    }

    /** Returns the times of abrupt changes from one plateau to another. */
    public List<Integer> findSteps() {
        List<Integer> events = new ArrayList<>();
        int margin = computeMargin(samplesPerMs, parameters);
        int edge = convertToSamples(parameters.stepEdgeMs());
        int inner = convertToSamples(parameters.stepInnerMs());
        int outer = convertToSamples(parameters.stepOuterMs());
        float threshold = (float) (parameters.minStepSd() * noiseSd);
        int t = from + margin;
        while (t < to - margin) {
            float edgeChange = Math.abs(values[t + edge] - values[t - edge]);
            if (edgeChange > threshold) {
                float change = Math.abs(values[t + inner] - values[t - inner]);
                float plateauChange = Math.abs(values[t + outer] - values[t + inner])
                        + Math.abs(values[t - outer] - values[t - inner]);
                if (edgeChange > parameters.minEdgeFraction() * change
                        && plateauChange < parameters.maxPlateauChangeFraction() * change
                        && change > threshold) {
                    events.add(t);
                    t += inner;
                }
            }
            t++;
        }
        return events;
    }

    /**
     * Returns the times of brief deflections with two steep flanks: troughs if {@code sign} is -1, peaks if it is 1.
     */
    List<Integer> findSpikes(int sign) {
        List<Integer> events = new ArrayList<>();
        int margin = computeMargin(samplesPerMs, parameters);
        int flank = convertToSamples(parameters.spikeFlankMs());
        float maxRatio = parameters.maxFlankRatio();
        float threshold = (float) (parameters.minFlankSumSd() * noiseSd);
        for (int t = from + margin; t < to - margin; t++) {
            float before = sign * (values[t] - values[t - flank]);
            float after = sign * (values[t] - values[t + flank]);
            if (before + after > threshold
                    && before < maxRatio * after
                    && after < maxRatio * before
                    && isLocalExtremum(t, flank, sign)) {
                events.add(t);
            }
        }
        return events;
    }

    private int convertToSamples(double ms) {
        return (int) Math.max(1, Math.round(ms * samplesPerMs));
    }

    /** Returns whether {@code t} is the first maximum of {@code sign * values} within {@code radius}. */
    private boolean isLocalExtremum(int t, int radius, int sign) {
        for (int d = 1; d <= radius; d++) {
            if (sign * values[t - d] >= sign * values[t] || sign * values[t + d] > sign * values[t]) {
                return false;
            }
        }
        return true;
    }

    private float findMinimum(int first, int last) {
        float min = values[first];
        for (int t = first; t <= last; t++) {
            min = Math.min(min, values[t]);
        }
        return min;
    }

    private float findMaxChange(int first, int last, int lag, int sign) {
        float maxChange = 0;
        for (int t = first + lag; t <= last; t++) {
            maxChange = Math.max(maxChange, sign * (values[t] - values[t - lag]));
        }
        return maxChange;
    }

    private int measureWidthAbove(int peak, float threshold, int radius) {
        int first = peak;
        while (first > peak - radius && values[first - 1] > threshold) {
            first--;
        }
        int last = peak;
        while (last < peak + radius && values[last + 1] > threshold) {
            last++;
        }
        return last - first + 1;
    }
}
