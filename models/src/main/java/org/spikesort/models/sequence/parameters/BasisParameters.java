package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The temporal principal components on which spikes are clustered.
 *
 * @param componentCount temporal components per channel
 * @param channelCount number of channels, nearest to the peak first, that have features
 * @param peakThresholdSd detection threshold of the example peaks
 * @param maxExampleCount maximum number of examples in the SVD
 * @param waveletWidthMs width of the Ricker wavelets that regularise a basis with few examples
 * @param waveletOffsetFactor half of the wavelets are shifted in steps of one width; the one at this multiple of
 *     {@code componentCount} would be centred
 * @param svdIterationCount power iterations of the truncated SVD
 * @param detectorEndEnergyFraction fraction of the first component's energy that the single-channel detector omits at
 *     either end
 * @param unitWeightNormSd an example with a larger norm is weighted by the square root of their ratio
 */
public record BasisParameters(
        int componentCount,
        int channelCount,
        float peakThresholdSd,
        int maxExampleCount,
        double waveletWidthMs,
        double waveletOffsetFactor,
        int svdIterationCount,
        float detectorEndEnergyFraction,
        float unitWeightNormSd)
        implements Serializable {
    public static final BasisParameters DEFAULT = new BasisParameters(
            /* componentCount= */ 8,
            /* channelCount= */ 20,
            /* peakThresholdSd= */ 5f,
            /* maxExampleCount= */ 1000,
            /* waveletWidthMs= */ 0.12,
            /* waveletOffsetFactor= */ 1.4,
            /* svdIterationCount= */ 8,
            /* detectorEndEnergyFraction= */ 0.01f,
            /* unitWeightNormSd= */ 10);

    public BasisParameters {
        requirePositive("componentCount", componentCount);
        requirePositive("channelCount", channelCount);
        requirePositive("peakThresholdSd", peakThresholdSd);
        requirePositive("maxExampleCount", maxExampleCount);
        requirePositive("waveletWidthMs", waveletWidthMs);
        requireNonNegative("waveletOffsetFactor", waveletOffsetFactor);
        requirePositive("svdIterationCount", svdIterationCount);
        requireFraction("detectorEndEnergyFraction", detectorEndEnergyFraction);
        requirePositive("unitWeightNormSd", unitWeightNormSd);
    }
}
