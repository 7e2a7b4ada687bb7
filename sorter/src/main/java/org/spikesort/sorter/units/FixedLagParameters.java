package org.spikesort.sorter.units;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of the test for a train that consists of later parts of a larger unit's waveform.
 *
 * @param maxLagMs maximum lag after a spike of the larger unit
 * @param peakWidthMs width of the window around each fixed lag
 * @param maxLagCount maximum number of fixed lags
 * @param minExcessCount minimum excess of spikes at a fixed lag over the neighbouring lags
 * @param minExcessSd the same, in Poisson standard deviations of the mean count of a window
 * @param maxLockedFraction maximum sum of those excesses for a unit, as a fraction of the tested spikes
 * @param maxSpikeCount maximum number of spikes per train that are tested, evenly spaced
 */
public record FixedLagParameters(
        double maxLagMs,
        double peakWidthMs,
        int maxLagCount,
        int minExcessCount,
        double minExcessSd,
        double maxLockedFraction,
        int maxSpikeCount)
        implements Serializable {
    public static final FixedLagParameters DEFAULT = new FixedLagParameters(
            /* maxLagMs= */ 8,
            /* peakWidthMs= */ 0.3,
            /* maxLagCount= */ 3,
            /* minExcessCount= */ 5,
            /* minExcessSd= */ 5,
            /* maxLockedFraction= */ 0.35,
            /* maxSpikeCount= */ 1000);

    public FixedLagParameters {
        requirePositive("maxLagMs", maxLagMs);
        requirePositive("peakWidthMs", peakWidthMs);
        requirePositive("maxLagCount", maxLagCount);
        requirePositive("minExcessCount", minExcessCount);
        requirePositive("minExcessSd", minExcessSd);
        requireFraction("maxLockedFraction", maxLockedFraction);
        requirePositive("maxSpikeCount", maxSpikeCount);
    }
}
