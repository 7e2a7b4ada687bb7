package org.spikesort.sorter.idsc;

import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;
import java.util.List;
import org.spikesort.sorter.parameters.ParameterValues;

/**
 * Parameters that select the tiles from which templates are learned.
 *
 * @param iterationSeconds duration of the sample for each initial EM iteration, before it is extended
 * @param referenceEventRateHz the sample is extended in proportion as the event rate falls below this, because it
 *     then costs less
 * @param referenceDurationSeconds the sample is extended in proportion as the recording exceeds this, to find units
 *     with lower rates
 * @param motionExtensionFactor minimum extension if motion is corrected, because a unit then needs several templates
 * @param maxExtensionFactor maximum extension of the sample
 * @param maxBatchCount maximum number of tasks per E-step; it fixes the order of summation
 * @param basisValueCount samples times channels from which the temporal basis is learned
 * @param adaptationSeconds maximum duration of the sample to which a saved model is adapted, before it is extended
 * @param adaptationValueCount the same limit in samples times channels
 * @param minValueCount samples times channels that each iteration takes at least, since few channels cost little
 * @param maxExtraPassCount except on a probe, up to this many iterations on all tiles follow, while each yields a new
 *     template
 * @param newTemplateDistanceSd distance from all earlier templates at which a template is new
 * @param finalSeconds the last iteration takes at least this duration, if the recording has it
 * @param finalValueCount the same limit in samples times channels
 * @param penultimateValueCount samples times channels that the iteration before it takes at least
 */
public record LearningSampleParameters(
        List<Double> iterationSeconds,
        double referenceEventRateHz,
        double referenceDurationSeconds,
        double motionExtensionFactor,
        double maxExtensionFactor,
        int maxBatchCount,
        double basisValueCount,
        double adaptationSeconds,
        double adaptationValueCount,
        double minValueCount,
        int maxExtraPassCount,
        double newTemplateDistanceSd,
        double finalSeconds,
        double finalValueCount,
        double penultimateValueCount)
        implements Serializable {
    public static final LearningSampleParameters DEFAULT = new LearningSampleParameters(
            /* iterationSeconds= */ List.of(8.0, 8.0, 16.0),
            /* referenceEventRateHz= */ 120,
            /* referenceDurationSeconds= */ 300,
            /* motionExtensionFactor= */ 2,
            /* maxExtensionFactor= */ 5,
            /* maxBatchCount= */ 10,
            /* basisValueCount= */ 2e6,
            /* adaptationSeconds= */ 120,
            /* adaptationValueCount= */ 6e7,
            /* minValueCount= */ 2_500_000,
            /* maxExtraPassCount= */ 2,
            /* newTemplateDistanceSd= */ 7,
            /* finalSeconds= */ 120,
            /* finalValueCount= */ 100_000_000,
            /* penultimateValueCount= */ 10_000_000);

    public LearningSampleParameters {
        iterationSeconds = ParameterValues.copyPositiveValues("iterationSeconds", iterationSeconds);
        requirePositive("referenceEventRateHz", referenceEventRateHz);
        requirePositive("referenceDurationSeconds", referenceDurationSeconds);
        requirePositive("motionExtensionFactor", motionExtensionFactor);
        requirePositive("maxExtensionFactor", maxExtensionFactor);
        requirePositive("maxBatchCount", maxBatchCount);
        requirePositive("basisValueCount", basisValueCount);
        requirePositive("adaptationSeconds", adaptationSeconds);
        requirePositive("adaptationValueCount", adaptationValueCount);
        requireLess("motionExtensionFactor", motionExtensionFactor, "maxExtensionFactor", maxExtensionFactor);
        requireNonNegative("minValueCount", minValueCount);
        requireNonNegative("maxExtraPassCount", maxExtraPassCount);
        requirePositive("newTemplateDistanceSd", newTemplateDistanceSd);
        requireNonNegative("finalSeconds", finalSeconds);
        requireNonNegative("finalValueCount", finalValueCount);
        requireNonNegative("penultimateValueCount", penultimateValueCount);
    }
}
