package org.spikesort.filters.drift;

/** A smoothed histogram of peaks by depth and log amplitude: the reference that time bins are registered to. */
final class DepthAmplitudeHistogram {
    private final HistogramParameters parameters;
    private final float lowUm;
    private final float binsPerUm;
    private final int depthBinCount;
    /** One row of {@code depthBinCount} bins for each amplitude bin. */
    private final float[] counts;

    private final float[] logDensities;
    private int peakCount;

    DepthAmplitudeHistogram(double lowUm, double highUm, HistogramParameters parameters) {
        this.parameters = parameters;
        this.lowUm = (float) lowUm;
        binsPerUm = 1 / parameters.depthBinUm();
        depthBinCount = (int) ((highUm - lowUm) / parameters.depthBinUm()) + 2;
        counts = new float[parameters.amplitudeBinCount() * depthBinCount];
        logDensities = new float[counts.length];
    }

    /** Adds a peak, divided linearly between the two nearest depth bins. */
    void addPeak(float depthUm, float logAmplitude) {
        float position = computeBinPosition(depthUm);
        int index = computeRowOffset(logAmplitude) + (int) position;
        counts[index] += 1 - position % 1;
        counts[index + 1] += position % 1;
        peakCount++;
    }

    /**
     * Recomputes the log densities from the peaks added so far, smoothing twice along depth and once along amplitude.
     */
    void updateLogDensities() {
        float[] smoothed = counts;
        for (int stride : new int[] {1, 1, depthBinCount}) {
            float[] next = new float[counts.length];
            for (int i = stride; i < next.length - stride; i++) {
                next[i] = (smoothed[i - stride] + 2 * smoothed[i] + smoothed[i + stride]) / 4;
            }
            smoothed = next;
        }
        double floor = parameters.floorFraction() * peakCount / counts.length + parameters.floorPeakCount();
        for (int i = 0; i < logDensities.length; i++) {
            logDensities[i] = smoothed[i] == 0 ? 0 : (float) StrictMath.log(1 + smoothed[i] / floor);
        }
    }

    /**
     * Returns the log density, up to a constant, as of the last {@link #updateLogDensities}.
     *
     * @param rowOffset from {@link #computeRowOffset}
     */
    float interpolateLogDensity(float depthUm, int rowOffset) {
        float position = computeBinPosition(depthUm);
        int bin = (int) position;
        int index = rowOffset + bin;
        return logDensities[index] + (position - bin) * (logDensities[index + 1] - logDensities[index]);
    }

    /** Returns the index of the first bin of the row for {@code logAmplitude}. */
    int computeRowOffset(float logAmplitude) {
        int row = 1 + (int) (logAmplitude * parameters.binsPerOctave());
        return depthBinCount * Math.clamp(row, 1, parameters.amplitudeBinCount() - 2);
    }

    /** Returns the fractional bin index of a depth, kept below the last bin so that the next bin exists. */
    private float computeBinPosition(float depthUm) {
        return Math.max(0, Math.min(depthBinCount - 1.001f, (depthUm - lowUm) * binsPerUm));
    }
}
