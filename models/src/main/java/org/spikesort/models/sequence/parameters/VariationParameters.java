package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The variation of large spikes around their template. Variances are in noise variances.
 *
 * @param minSquaredNorm templates with a lower squared norm are rigid, since their variation is within the noise
 * @param minSpikeCount spikes that are needed to estimate the variation
 * @param maxModeCount maximum number of learned modes, to which one is added for the error of the spike time
 * @param minModeVariance variance beyond the noise that a mode must have
 * @param partnerEnergyFraction an overlapping spike below this fraction of a varying spike's energy is inferred again
 *     after that variation is fitted
 * @param maxPartnerDeficitSd such a smaller spike is an outlier if its amplitude is this far below its expected value
 * @param minPartnerAmplitudeFraction provided that its amplitude is also below this fraction of its gain
 */
public record VariationParameters(
        float minSquaredNorm,
        int minSpikeCount,
        int maxModeCount,
        float minModeVariance,
        float partnerEnergyFraction,
        float maxPartnerDeficitSd,
        float minPartnerAmplitudeFraction)
        implements Serializable {
    public static final VariationParameters DEFAULT = new VariationParameters(
            /* minSquaredNorm= */ 400,
            /* minSpikeCount= */ 20,
            /* maxModeCount= */ 3,
            /* minModeVariance= */ 1.5f,
            /* partnerEnergyFraction= */ 0.25f,
            /* maxPartnerDeficitSd= */ 3,
            /* minPartnerAmplitudeFraction= */ 0.55f);

    public VariationParameters {
        requirePositive("minSquaredNorm", minSquaredNorm);
        requirePositive("minSpikeCount", minSpikeCount);
        requirePositive("maxModeCount", maxModeCount);
        requirePositive("minModeVariance", minModeVariance);
        requireFraction("partnerEnergyFraction", partnerEnergyFraction);
        requirePositive("maxPartnerDeficitSd", maxPartnerDeficitSd);
        requireFraction("minPartnerAmplitudeFraction", minPartnerAmplitudeFraction);
    }
}
