package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The detection of unexplained residual peaks, from which templates are born.
 *
 * @param thresholdSd threshold on the output of the single-channel detector
 * @param pooledChannelCount the detector also runs on the sum of this many nearest channels
 * @param nearChannelCount nearest channels on which a peak suppresses any smaller one
 * @param nearRadiusMs maximum lag of that suppression
 * @param farChannelCount nearest channels on which a peak suppresses much smaller ones
 * @param farRadiusMs maximum lag of that suppression
 * @param farAmplitudeRatio amplitude ratio from which a peak is much smaller
 * @param subtractionChannelSquaredNorm a peak is a subtraction artefact if a spike within one shift window has more
 *     energy than this on its channel
 * @param subtractionEnergyFraction it is also one if its squared value is below this fraction of an overlapping spike's
 *     energy
 * @param isolationRadiusMs except on a probe, a peak is left out if another lies within this lag on its nearest
 *     channels
 * @param isolationChannelCount number of those channels
 * @param maxAmplitudeErrorSd a collision is examined again if a spike's amplitude is farther than this from its prior
 *     mean
 * @param maxResidualExcessSd it is also examined if the energy of its residual exceeds that of noise by this many
 *     standard deviations
 * @param burstRadiusMs a peak with another within this lag counts as overlapped, since it may lie in a burst
 */
public record ResidualPeakParameters(
        float thresholdSd,
        int pooledChannelCount,
        int nearChannelCount,
        double nearRadiusMs,
        int farChannelCount,
        double farRadiusMs,
        float farAmplitudeRatio,
        float subtractionChannelSquaredNorm,
        double subtractionEnergyFraction,
        double isolationRadiusMs,
        int isolationChannelCount,
        float maxAmplitudeErrorSd,
        float maxResidualExcessSd,
        double burstRadiusMs)
        implements Serializable {
    public static final ResidualPeakParameters DEFAULT = new ResidualPeakParameters(
            /* thresholdSd= */ 4.5f,
            /* pooledChannelCount= */ 4,
            /* nearChannelCount= */ 16,
            /* nearRadiusMs= */ 1,
            /* farChannelCount= */ 36,
            /* farRadiusMs= */ 2.5,
            /* farAmplitudeRatio= */ 2f,
            /* subtractionChannelSquaredNorm= */ 4f,
            /* subtractionEnergyFraction= */ 0.1,
            /* isolationRadiusMs= */ 3,
            /* isolationChannelCount= */ 6,
            /* maxAmplitudeErrorSd= */ 3,
            /* maxResidualExcessSd= */ 4,
            /* burstRadiusMs= */ 8);

    public ResidualPeakParameters {
        requirePositive("thresholdSd", thresholdSd);
        requirePositive("pooledChannelCount", pooledChannelCount);
        requirePositive("nearChannelCount", nearChannelCount);
        requireNonNegative("nearRadiusMs", nearRadiusMs);
        requirePositive("farChannelCount", farChannelCount);
        requireNonNegative("farRadiusMs", farRadiusMs);
        requirePositive("farAmplitudeRatio", farAmplitudeRatio);
        requireNonNegative("subtractionChannelSquaredNorm", subtractionChannelSquaredNorm);
        requireFraction("subtractionEnergyFraction", subtractionEnergyFraction);
        requireNonNegative("isolationRadiusMs", isolationRadiusMs);
        requirePositive("isolationChannelCount", isolationChannelCount);
        requirePositive("maxAmplitudeErrorSd", maxAmplitudeErrorSd);
        requirePositive("maxResidualExcessSd", maxResidualExcessSd);
        requireNonNegative("burstRadiusMs", burstRadiusMs);
    }
}
