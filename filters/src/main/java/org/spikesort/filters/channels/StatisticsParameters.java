package org.spikesort.filters.channels;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of {@link ChannelStatistics}.
 *
 * @param noiseLagMs lag of the second difference from which spike-band noise is estimated
 * @param differencesPerLagCount approximate number of second differences that are evaluated per lag; more add no
 *     information in an oversampled trace
 * @param noiseQuantile quantile of the chunks' noise estimates that represents the channel
 * @param minLfpRatio ratio of LFP to noise standard deviation above which a channel has an LFP
 */
public record StatisticsParameters(
        double noiseLagMs, int differencesPerLagCount, double noiseQuantile, double minLfpRatio)
        implements Serializable {
    public static final StatisticsParameters DEFAULT = new StatisticsParameters(
            /* noiseLagMs= */ 0.5, /* differencesPerLagCount= */ 4, /* noiseQuantile= */ 0.4, /* minLfpRatio= */ 1.2);

    public StatisticsParameters {
        requirePositive("noiseLagMs", noiseLagMs);
        requireAtLeast("differencesPerLagCount", differencesPerLagCount, 1);
        requireFraction("noiseQuantile", noiseQuantile);
        requirePositive("minLfpRatio", minLfpRatio);
    }
}
