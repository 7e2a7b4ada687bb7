package org.spikesort.filters.channels;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned thresholds for comparing channels by their local field potential (LFP). The LFP ratio is the LFP's standard
 * deviation over that of the noise, and electrodes are the channels of the accepted groups.
 *
 * @param comparedChannelCount maximum difference in index of two channels that are compared, for their LFP or as
 *     copies; it keeps the cost linear in the channel count
 * @param minCorrelation LFP correlation above which two channels are in one group
 * @param minLargestGroupChannelCount minimum size at which the largest group is accepted
 * @param minGroupChannelCount minimum size at which any other group is accepted: a tetrode
 * @param strongLfpRatio LFP ratio of the electrodes above which every electrode on the amplifier must have an LFP
 * @param similarNoiseFactor factor within which a channel's noise is similar to that of the electrodes
 * @param similarLfpFactor factor within which a channel's LFP amplitude is similar to that of the electrodes
 * @param similarOffsetLfpSd difference within which a channel's offset is similar to that of the electrodes, in
 *     standard deviations of their LFP
 * @param lowPassedRatioFactor multiple of the electrodes' LFP ratio above which a channel appears low-passed
 * @param minCopyCorrelation LFP correlation with an electrode above which a low-passed channel is a copy; low enough to
 *     allow for a filter's delay
 * @param outlierBaselineRangeSd baseline range, in noise standard deviations, above which a channel outside the groups
 *     is an outlier
 * @param stepBaselineRangeLfpSd baseline range, in standard deviations of its own LFP, above which a channel with an
 *     LFP can be a current monitor
 */
public record LfpParameters(
        int comparedChannelCount,
        double minCorrelation,
        int minLargestGroupChannelCount,
        int minGroupChannelCount,
        double strongLfpRatio,
        double similarNoiseFactor,
        double similarLfpFactor,
        double similarOffsetLfpSd,
        double lowPassedRatioFactor,
        double minCopyCorrelation,
        double outlierBaselineRangeSd,
        double stepBaselineRangeLfpSd)
        implements Serializable {
    public static final LfpParameters DEFAULT = new LfpParameters(
            /* comparedChannelCount= */ 16,
            /* minCorrelation= */ 0.8,
            /* minLargestGroupChannelCount= */ 2,
            /* minGroupChannelCount= */ 4,
            /* strongLfpRatio= */ 2,
            /* similarNoiseFactor= */ 2,
            /* similarLfpFactor= */ 4,
            /* similarOffsetLfpSd= */ 5,
            /* lowPassedRatioFactor= */ 3,
            /* minCopyCorrelation= */ 0.6,
            /* outlierBaselineRangeSd= */ 10,
            /* stepBaselineRangeLfpSd= */ 20);

    public LfpParameters {
        requireAtLeast("comparedChannelCount", comparedChannelCount, 1);
        requireFraction("minCorrelation", minCorrelation);
        requireAtLeast("minLargestGroupChannelCount", minLargestGroupChannelCount, 1);
        requireAtLeast("minGroupChannelCount", minGroupChannelCount, 1);
        requirePositive("strongLfpRatio", strongLfpRatio);
        requirePositive("similarNoiseFactor", similarNoiseFactor);
        requirePositive("similarLfpFactor", similarLfpFactor);
        requirePositive("similarOffsetLfpSd", similarOffsetLfpSd);
        requirePositive("lowPassedRatioFactor", lowPassedRatioFactor);
        requireFraction("minCopyCorrelation", minCopyCorrelation);
        requirePositive("outlierBaselineRangeSd", outlierBaselineRangeSd);
        requirePositive("stepBaselineRangeLfpSd", stepBaselineRangeLfpSd);
    }
}
