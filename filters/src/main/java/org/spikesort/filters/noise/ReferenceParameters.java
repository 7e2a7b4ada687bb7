package org.spikesort.filters.noise;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireFractionBelowOne;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of the common reference.
 *
 * @param minChannelCount minimum channel count for a reference, since with fewer one spike can appear on most channels;
 *     also the number of channel pairs whose correlation is averaged
 * @param distantRankFraction rank by distance, as a fraction of the channel count, of the second channel of each pair
 * @param minCorrelation mean noise correlation of those pairs above which the reference removes more noise than it adds
 * @param clipSd limit on each channel's difference from the plain mean, in its noise standard deviations
 * @param inlierSd in the second step, differences up to this count in full, and from twice this not at all
 * @param inlierStepFactor factor on the second step, which makes up for the differences that it ignores
 */
public record ReferenceParameters(
        int minChannelCount,
        double distantRankFraction,
        double minCorrelation,
        float clipSd,
        float inlierSd,
        float inlierStepFactor)
        implements Serializable {
    public static final ReferenceParameters DEFAULT = new ReferenceParameters(
            /* minChannelCount= */ 32,
            /* distantRankFraction= */ 0.75,
            /* minCorrelation= */ 0.05,
            /* clipSd= */ 2.5f,
            /* inlierSd= */ 1.75f,
            /* inlierStepFactor= */ 1.25f);

    public ReferenceParameters {
        requireAtLeast("minChannelCount", minChannelCount, 1);
        requireFractionBelowOne("distantRankFraction", distantRankFraction);
        requireFraction("minCorrelation", minCorrelation);
        requirePositive("clipSd", clipSd);
        requirePositive("inlierSd", inlierSd);
        requirePositive("inlierStepFactor", inlierStepFactor);
    }
}
