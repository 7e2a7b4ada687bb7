package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The detection of the local windows that inference solves.
 *
 * @param thresholdSd threshold on the magnitude of one residual sample
 * @param thresholdPassCount passes over the threshold crossings
 * @param exhaustiveThresholdFactor an unexplained peak above this multiple of {@code thresholdSd} is solved again
 *     without preselection
 * @param neighbourChannelCount nearest channels on which a peak suppresses smaller ones
 * @param peakRadiusDivisor a peak suppresses smaller ones within the shift window divided by this
 * @param leadMsPerOctave a peak of twice the magnitude is solved as if it came this much earlier
 * @param matchedFilterPeakSd a template whose small spikes peak at or below this (one sample, not a norm) gets its own
 *     matched filter
 * @param minMatchedFilterThresholdSd lower limit of a matched filter's threshold
 * @param matchedFilterMarginSd subtracted from that threshold, for what the rank-1 detector may miss
 * @param smallSpikeSdCount a small spike is this many amplitude standard deviations below the mean
 * @param minSmallSpikeFraction lower limit of a small spike's amplitude, relative to the amplitude trend
 */
public record DetectionParameters(
        float thresholdSd,
        int thresholdPassCount,
        double exhaustiveThresholdFactor,
        int neighbourChannelCount,
        int peakRadiusDivisor,
        double leadMsPerOctave,
        float matchedFilterPeakSd,
        float minMatchedFilterThresholdSd,
        float matchedFilterMarginSd,
        float smallSpikeSdCount,
        float minSmallSpikeFraction)
        implements Serializable {
    public static final DetectionParameters DEFAULT = new DetectionParameters(
            /* thresholdSd= */ 4.6f,
            /* thresholdPassCount= */ 2,
            /* exhaustiveThresholdFactor= */ 1.5,
            /* neighbourChannelCount= */ 6,
            /* peakRadiusDivisor= */ 3,
            /* leadMsPerOctave= */ 2,
            /* matchedFilterPeakSd= */ 6.2f,
            /* minMatchedFilterThresholdSd= */ 3,
            /* matchedFilterMarginSd= */ 0.35f,
            /* smallSpikeSdCount= */ 1.5f,
            /* minSmallSpikeFraction= */ 0.3f);

    public DetectionParameters {
        requirePositive("thresholdSd", thresholdSd);
        requirePositive("thresholdPassCount", thresholdPassCount);
        requirePositive("exhaustiveThresholdFactor", exhaustiveThresholdFactor);
        requirePositive("neighbourChannelCount", neighbourChannelCount);
        requirePositive("peakRadiusDivisor", peakRadiusDivisor);
        requireNonNegative("leadMsPerOctave", leadMsPerOctave);
        requireNonNegative("matchedFilterPeakSd", matchedFilterPeakSd);
        requirePositive("minMatchedFilterThresholdSd", minMatchedFilterThresholdSd);
        requireNonNegative("matchedFilterMarginSd", matchedFilterMarginSd);
        requireNonNegative("smallSpikeSdCount", smallSpikeSdCount);
        requireFraction("minSmallSpikeFraction", minSmallSpikeFraction);
    }
}
