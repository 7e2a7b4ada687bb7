package org.spikesort.sorter.quality;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.spikesort.compute.statistics.Quantiles;

/** Quality metrics of a unit's spike amplitudes. */
final class AmplitudeMetrics {
    /** The radius of the smoothing kernel in standard deviations, as in SciPy. */
    private static final int KERNEL_RADIUS_SD = 4;

    private AmplitudeMetrics() {}

    /**
     * Returns the fraction of spikes that is missing if the amplitude distribution is symmetric: the mass of the upper
     * tail below the count at which the lower tail is truncated. Matches SpikeInterface, including the integer counts
     * of the smoothed histogram.
     */
    static double computeCutoff(QualityInput unit, QualityParameters parameters) {
        int spikeCount = unit.amplitudes().length;
        int binCount = parameters.cutoffBinCount();
        if (spikeCount < binCount * parameters.cutoffMinSpikesPerBin()) {
            return Double.NaN;
        }
        int[] counts =
                smoothHistogram(computeHistogram(unit.amplitudes(), binCount), parameters.cutoffSmoothingSdBins());
        double missingCount = 0;
        for (int bin = binCount - 1; counts[bin] < counts[0]; bin--) {
            missingCount += counts[bin];
        }
        return Math.min(0.5, missingCount / (spikeCount + missingCount));
    }

    /** Bins the amplitudes, rounded to three decimals as in {@code spikes.csv}. A bin includes its lower edge. */
    private static int[] computeHistogram(float[] amplitudes, int binCount) {
        double[] values = new double[amplitudes.length];
        Arrays.setAll(values, i -> (double) Math.round(1000.0 * amplitudes[i]) / 1000);
        DoubleSummaryStatistics range = Arrays.stream(values).summaryStatistics();
        double[] edges = new double[binCount];
        Arrays.setAll(edges, bin -> range.getMin() + bin * ((range.getMax() - range.getMin()) / binCount));
        int[] counts = new int[binCount];
        for (double value : values) {
            int index = Arrays.binarySearch(edges, value);
            counts[index < 0 ? -index - 2 : index]++;
        }
        return counts;
    }

    private static int[] smoothHistogram(int[] counts, int sdBins) {
        double[] weights = new double[2 * KERNEL_RADIUS_SD * sdBins + 1];
        Arrays.setAll(weights, k -> StrictMath.exp(-StrictMath.pow((double) k / sdBins - KERNEL_RADIUS_SD, 2) / 2));
        double total = Arrays.stream(weights).sum();
        int[] smoothed = new int[counts.length];
        for (int bin = 0; bin < counts.length; bin++) {
            double sum = 0;
            for (int k = 0; k < weights.length; k++) {
                sum += weights[k] * counts[Math.clamp(bin + k - weights.length / 2, 0, counts.length - 1)];
            }
            smoothed[bin] = (int) (sum / total);
        }
        return smoothed;
    }

    /** Returns the range of the median amplitudes of consecutive segments of the train, divided by their median. */
    static double computeDrift(QualityInput unit, QualityParameters parameters) {
        float[] amplitudes = unit.amplitudes();
        int segmentCount =
                Math.min(parameters.driftMaxSegmentCount(), amplitudes.length / parameters.driftMinSpikesPerSegment());
        if (segmentCount < 2) {
            return Double.NaN;
        }
        double[] values = new double[amplitudes.length];
        Arrays.setAll(values, i -> amplitudes[i]);
        double[] medians = new double[segmentCount];
        for (int segment = 0; segment < segmentCount; segment++) {
            int start = (int) ((long) segment * values.length / segmentCount);
            medians[segment] =
                    Quantiles.computeMedian(Arrays.copyOfRange(values, start, start + values.length / segmentCount));
        }
        DoubleSummaryStatistics range = Arrays.stream(medians).summaryStatistics();
        return (range.getMax() - range.getMin()) / Quantiles.computeMedian(medians);
    }
}
