package org.spikesort.filters.channels;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of the detection of copied channels by their phase-locking value (PLV).
 *
 * @param lowFrequencyHz first frequency at which phases are compared
 * @param middleFrequencyHz second such frequency
 * @param highFrequencyHz third such frequency
 * @param windowMs length of the window over which a phase is measured
 * @param minWindowCount lower limit of the PLV's denominator, so that a few windows cannot give a high PLV by chance
 * @param minSourceLfpRatioFactor multiple of a high-passed copy's LFP ratio that its source must exceed
 * @param minCopyPlv PLV with that source above which a channel is a high-passed copy
 * @param minPairSearchChannelCount minimum channel count at which copies are sought among channels without an LFP
 * @param minPairPlv PLV above which one of two such channels can be a copy of the other
 * @param maxThirdChannelPlv PLV with the most strongly locked third channel below which the pair is isolated
 */
public record DuplicateParameters(
        double lowFrequencyHz,
        double middleFrequencyHz,
        double highFrequencyHz,
        int windowMs,
        int minWindowCount,
        double minSourceLfpRatioFactor,
        double minCopyPlv,
        int minPairSearchChannelCount,
        double minPairPlv,
        double maxThirdChannelPlv)
        implements Serializable {
    public static final DuplicateParameters DEFAULT = new DuplicateParameters(
            /* lowFrequencyHz= */ 900,
            /* middleFrequencyHz= */ 1400,
            /* highFrequencyHz= */ 2000,
            /* windowMs= */ 8,
            /* minWindowCount= */ 32,
            /* minSourceLfpRatioFactor= */ 3,
            /* minCopyPlv= */ 0.85,
            /* minPairSearchChannelCount= */ 5,
            /* minPairPlv= */ 0.92,
            /* maxThirdChannelPlv= */ 0.75);

    public DuplicateParameters {
        requirePositive("lowFrequencyHz", lowFrequencyHz);
        requirePositive("middleFrequencyHz", middleFrequencyHz);
        requirePositive("highFrequencyHz", highFrequencyHz);
        requireAtLeast("windowMs", windowMs, 1);
        requireAtLeast("minWindowCount", minWindowCount, 1);
        requirePositive("minSourceLfpRatioFactor", minSourceLfpRatioFactor);
        requireFraction("minCopyPlv", minCopyPlv);
        requireAtLeast("minPairSearchChannelCount", minPairSearchChannelCount, 3);
        requireFraction("minPairPlv", minPairPlv);
        requireFraction("maxThirdChannelPlv", maxThirdChannelPlv);
    }
}
