package org.spikesort.models.sequence.parameters;

import static java.util.Objects.requireNonNull;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The M-step, and the minimum that a template must contribute. Amplitudes are multiples of the template; an energy is a
 * squared norm.
 *
 * @param minSpikeCount a template with a lower expected spike count is removed
 * @param minGainNats free energy that a template must gain over all its spikes
 * @param minGainPerSpikeNats lower limit of the gain that is credited per spike
 * @param minNormSd norm that a template must exceed
 * @param minNormWithoutLowSnrSd the same when low-SNR templates are disabled
 * @param minAmplitudeFactor spikes at or below this amplitude are left out of the statistics
 * @param maxAmplitudeFactor spikes at or above this amplitude are left out of the statistics
 * @param outlierAmplitudeFactor a spike above this amplitude is weighted by its inverse amplitude
 * @param weakEnergyFraction overlapping spikes below this fraction of a template's energy are not subtracted when it is
 *     estimated
 * @param partnerMinSpikeCount a template is incomplete if its spikes with a weaker partner exceed this count plus
 *     {@code partnerSpikeFraction} of all
 * @param partnerSpikeFraction see {@code partnerMinSpikeCount}
 * @param rareSpikeFraction a template is rare if it has less than this fraction of the spikes on its peak channel
 * @param overlapExcessFraction a rare template is removed if its overlapped fraction exceeds the channel's by this
 *     fraction of the remainder
 * @param residualPeaks the detection of the peaks from which templates are born
 * @param retainedSquaredNorm weaker overlapping spikes below this energy are not subtracted from a spike's features
 *     either
 * @param reservoir the limits on the features that are kept
 * @param offsetStepFraction fraction of the M-step that is applied to the mean over time of each channel
 * @param finalMinSpikeCount spikes that a birth or a part of a split needs in the last iteration, after which no E-step
 *     tests it
 */
public record LearningParameters(
        double minSpikeCount,
        double minGainNats,
        double minGainPerSpikeNats,
        double minNormSd,
        double minNormWithoutLowSnrSd,
        double minAmplitudeFactor,
        double maxAmplitudeFactor,
        double outlierAmplitudeFactor,
        float weakEnergyFraction,
        double partnerMinSpikeCount,
        double partnerSpikeFraction,
        double rareSpikeFraction,
        double overlapExcessFraction,
        ResidualPeakParameters residualPeaks,
        float retainedSquaredNorm,
        ReservoirParameters reservoir,
        float offsetStepFraction,
        double finalMinSpikeCount)
        implements Serializable {
    public static final LearningParameters DEFAULT = new LearningParameters(
            /* minSpikeCount= */ 4,
            /* minGainNats= */ 40,
            /* minGainPerSpikeNats= */ 0.5,
            /* minNormSd= */ 4,
            /* minNormWithoutLowSnrSd= */ 6,
            /* minAmplitudeFactor= */ 0.1,
            /* maxAmplitudeFactor= */ 3,
            /* outlierAmplitudeFactor= */ 1.5,
            /* weakEnergyFraction= */ 0.15f,
            /* partnerMinSpikeCount= */ 3,
            /* partnerSpikeFraction= */ 0.75,
            /* rareSpikeFraction= */ 0.02,
            /* overlapExcessFraction= */ 0.35,
            ResidualPeakParameters.DEFAULT,
            /* retainedSquaredNorm= */ 50,
            /* reservoir= */ ReservoirParameters.DEFAULT,
            /* offsetStepFraction= */ 0.25f,
            /* finalMinSpikeCount= */ 10);

    public LearningParameters {
        requirePositive("minSpikeCount", minSpikeCount);
        requireNonNegative("minGainNats", minGainNats);
        requireNonNegative("minGainPerSpikeNats", minGainPerSpikeNats);
        requireNonNegative("minNormSd", minNormSd);
        requireNonNegative("minNormWithoutLowSnrSd", minNormWithoutLowSnrSd);
        requireNonNegative("minAmplitudeFactor", minAmplitudeFactor);
        requirePositive("maxAmplitudeFactor", maxAmplitudeFactor);
        requirePositive("outlierAmplitudeFactor", outlierAmplitudeFactor);
        requireFraction("weakEnergyFraction", weakEnergyFraction);
        requireNonNegative("partnerMinSpikeCount", partnerMinSpikeCount);
        requireFraction("partnerSpikeFraction", partnerSpikeFraction);
        requireFraction("rareSpikeFraction", rareSpikeFraction);
        requireFraction("overlapExcessFraction", overlapExcessFraction);
        requireNonNull(residualPeaks, "residualPeaks");
        requireLess("minAmplitudeFactor", minAmplitudeFactor, "maxAmplitudeFactor", maxAmplitudeFactor);
        requireNonNegative("retainedSquaredNorm", retainedSquaredNorm);
        requireFraction("offsetStepFraction", offsetStepFraction);
        requireNonNegative("finalMinSpikeCount", finalMinSpikeCount);
    }
}
