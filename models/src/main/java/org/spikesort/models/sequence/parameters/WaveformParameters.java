package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The low-rank approximation of a mean waveform, and the choice of its support channels. An energy is a squared norm,
 * in noise variances.
 *
 * @param maxRank maximum number of separable terms
 * @param svdIterationCount power iterations of the truncated SVD
 * @param negligibleSquaredNorm energy below which a channel, or either end of the waveform, is cropped
 * @param termEnergyFactor a further term needs this multiple of {@code negligibleSquaredNorm} above its noise allowance
 * @param termNoiseFactor that allowance, as a multiple of the largest squared singular value that noise alone gives
 * @param channelNoiseFactor multiple of a channel's expected estimation error that is added to its cropping threshold
 * @param tapNoiseFactor multiple of a sample's expected estimation error that is discounted when the ends are cropped
 * @param detectorChannelEnergyFraction the rank-1 detector omits each channel with less than this fraction of the
 *     energy
 * @param detectorEndEnergyFraction fraction of the energy that the detector omits at either end
 * @param recentreThresholdMs a waveform is recentred if its extremum is farther than this from the nominal peak index
 * @param maxSupportChannelCount maximum number of channels on which a template is estimated
 * @param supportEnergyFactor a channel is significant above this multiple of {@code negligibleSquaredNorm}, plus an
 *     error allowance
 * @param supportErrorFraction that allowance, as a fraction of the template's estimation error
 * @param supportMarginChannelCount support channels beyond the farthest significant one
 * @param supportChannelsPerSd minimum support beyond the feature channels, in channels per unit of template norm
 * @param minSupportChannelCount support of a template of zero norm, to which {@code supportChannelsPerSd} adds
 */
public record WaveformParameters(
        int maxRank,
        int svdIterationCount,
        float negligibleSquaredNorm,
        float termEnergyFactor,
        double termNoiseFactor,
        double channelNoiseFactor,
        float tapNoiseFactor,
        float detectorChannelEnergyFraction,
        float detectorEndEnergyFraction,
        double recentreThresholdMs,
        int maxSupportChannelCount,
        float supportEnergyFactor,
        float supportErrorFraction,
        int supportMarginChannelCount,
        double supportChannelsPerSd,
        int minSupportChannelCount)
        implements Serializable {
    public static final WaveformParameters DEFAULT = new WaveformParameters(
            /* maxRank= */ 8,
            /* svdIterationCount= */ 4,
            /* negligibleSquaredNorm= */ 0.15f,
            /* termEnergyFactor= */ 3f,
            /* termNoiseFactor= */ 1.2,
            /* channelNoiseFactor= */ 2,
            /* tapNoiseFactor= */ 1.5f,
            /* detectorChannelEnergyFraction= */ 0.015f,
            /* detectorEndEnergyFraction= */ 0.02f,
            /* recentreThresholdMs= */ 0.3,
            /* maxSupportChannelCount= */ 64,
            /* supportEnergyFactor= */ 4f,
            /* supportErrorFraction= */ 0.25f,
            /* supportMarginChannelCount= */ 8,
            /* supportChannelsPerSd= */ 0.7,
            /* minSupportChannelCount= */ 12);

    public WaveformParameters {
        requirePositive("maxRank", maxRank);
        requirePositive("svdIterationCount", svdIterationCount);
        requireNonNegative("negligibleSquaredNorm", negligibleSquaredNorm);
        requireNonNegative("termEnergyFactor", termEnergyFactor);
        requireNonNegative("termNoiseFactor", termNoiseFactor);
        requireNonNegative("channelNoiseFactor", channelNoiseFactor);
        requireNonNegative("tapNoiseFactor", tapNoiseFactor);
        requireFraction("detectorChannelEnergyFraction", detectorChannelEnergyFraction);
        requireFraction("detectorEndEnergyFraction", detectorEndEnergyFraction);
        requireNonNegative("recentreThresholdMs", recentreThresholdMs);
        requirePositive("maxSupportChannelCount", maxSupportChannelCount);
        requireNonNegative("supportEnergyFactor", supportEnergyFactor);
        requireFraction("supportErrorFraction", supportErrorFraction);
        requireNonNegative("supportMarginChannelCount", supportMarginChannelCount);
        requireNonNegative("supportChannelsPerSd", supportChannelsPerSd);
        requirePositive("minSupportChannelCount", minSupportChannelCount);
    }
}
