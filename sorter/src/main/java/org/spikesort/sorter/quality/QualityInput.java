package org.spikesort.sorter.quality;

import java.util.List;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;

/**
 * The data from which a unit's quality metrics are computed.
 *
 * @param samples the spike times, in ascending order
 * @param samplesWithoutRefractoryPrior the same, including the spikes that the refractory prior suppressed
 * @param amplitudes the amplitude of each spike divided by the mean amplitude
 * @param sortedSpans the spans that were sorted, disjoint and in time order
 */
@SuppressWarnings("ArrayRecordComponent")
public record QualityInput(
        long[] samples,
        long[] samplesWithoutRefractoryPrior,
        float[] amplitudes,
        double rateHz,
        List<Span> sortedSpans,
        Fit fit) {

    /**
     * Estimates from the signal and the model. Each is NaN if it is unknown.
     *
     * @param isolationSd the distance to the nearest other unit or to zero, in standard deviations of the noise
     * @param meanProbability the mean posterior probability of the spikes
     * @param expectedMissedCount the number of spikes that the model expects the unit to lack
     */
    public record Fit(
            double snr, double isolationSd, double driftUm, double meanProbability, double expectedMissedCount) {
        public static final Fit UNKNOWN = new Fit(Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }

    double computeSortedSeconds() {
        return computeSeconds(sortedSpans, rateHz);
    }

    /** Returns the duration that {@code spans} cover. */
    public static double computeSeconds(List<Span> spans, double rateHz) {
        return Spans.covered(spans, 0, Long.MAX_VALUE) / rateHz;
    }
}
