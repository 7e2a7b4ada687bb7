package org.spikesort.sorter.quality;

import static org.spikesort.compute.check.ParameterChecks.requireAboveOne;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of the test for a sharp peak near zero lag in the cross-correlogram with a unit of larger norm.
 *
 * @param maxLagMs maximum absolute lag of the centre of the peak
 * @param peakWidthMs width of the window in which the peak is counted
 * @param minPeakRatio ratio by which that count must exceed the count at neighbouring lags
 * @param minExcessSd difference of those counts that must be exceeded, in Poisson standard deviations
 * @param minExcessFraction the same, as a fraction of the tested spikes
 * @param maxSpikeCount maximum number of spikes per unit that are tested, evenly spaced
 */
public record DuplicateParameters(
        double maxLagMs,
        double peakWidthMs,
        double minPeakRatio,
        double minExcessSd,
        double minExcessFraction,
        int maxSpikeCount)
        implements Serializable {
    public static final DuplicateParameters DEFAULT = new DuplicateParameters(
            /* maxLagMs= */ 0.5,
            /* peakWidthMs= */ 0.25,
            /* minPeakRatio= */ 3,
            /* minExcessSd= */ 3.5,
            /* minExcessFraction= */ 0.05,
            /* maxSpikeCount= */ 2000);

    public DuplicateParameters {
        requirePositive("maxLagMs", maxLagMs);
        requirePositive("peakWidthMs", peakWidthMs);
        requireAboveOne("minPeakRatio", minPeakRatio);
        requirePositive("minExcessSd", minExcessSd);
        requireFraction("minExcessFraction", minExcessFraction);
        requirePositive("maxSpikeCount", maxSpikeCount);
    }
}
