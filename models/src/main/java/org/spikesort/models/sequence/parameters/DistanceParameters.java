package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The comparison of two templates. Norms are in noise standard deviations.
 *
 * @param minInnerProduct templates whose inner product stays below this at all shifts are not compared
 * @param spikeCostNats negative log prior of each template that helps to explain another
 * @param minAmplitudeVariance lower limit of the amplitude variance of such a template
 * @param minScaleFactor lower limit of the amplitude ratio in the relative distance
 * @param scaleCostFactor weight of the squared log amplitude ratio in the relative distance
 * @param lowSnrResolutionSd distance (a norm) below which two low-SNR templates count as one
 * @param minResolutionSd lower limit of that distance for any other template
 * @param resolutionNormFraction that distance as a fraction of the template's norm
 */
public record DistanceParameters(
        float minInnerProduct,
        float spikeCostNats,
        float minAmplitudeVariance,
        double minScaleFactor,
        double scaleCostFactor,
        double lowSnrResolutionSd,
        double minResolutionSd,
        double resolutionNormFraction)
        implements Serializable {
    public static final DistanceParameters DEFAULT = new DistanceParameters(
            /* minInnerProduct= */ 1f,
            /* spikeCostNats= */ 3f,
            /* minAmplitudeVariance= */ 0.01f,
            /* minScaleFactor= */ 0.01,
            /* scaleCostFactor= */ 0.25,
            /* lowSnrResolutionSd= */ 4.5,
            /* minResolutionSd= */ 2.2,
            /* resolutionNormFraction= */ 0.1);

    public DistanceParameters {
        requireNonNegative("minInnerProduct", minInnerProduct);
        requireNonNegative("spikeCostNats", spikeCostNats);
        requirePositive("minAmplitudeVariance", minAmplitudeVariance);
        requirePositive("minScaleFactor", minScaleFactor);
        requireNonNegative("scaleCostFactor", scaleCostFactor);
        requirePositive("lowSnrResolutionSd", lowSnrResolutionSd);
        requirePositive("minResolutionSd", minResolutionSd);
        requireFraction("resolutionNormFraction", resolutionNormFraction);
    }
}
