package org.spikesort.sorter.thesis;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;
import java.util.List;
import org.spikesort.sorter.parameters.ParameterValues;

/**
 * Parameters of {@link ThesisMethod}.
 *
 * @param lowHz lower edge of the pass band
 * @param highHz upper edge of the pass band, if the sampling rate permits
 * @param windowMs length of a window
 * @param detectionThresholdSd a window without a magnitude above this many standard deviations of the noise is used
 *     in learning, but not searched for spikes
 * @param preselectedCount number of preselected templates (H')
 * @param maxActiveCount maximum number of active templates in a state (gamma)
 * @param shiftCount number of preselected shifts per template (beta)
 * @param earlyShiftCount replaces {@code shiftCount} before the final iterations, which reduces the cost several
 *     times
 * @param finalIterationCount number of final iterations
 * @param idscIterationCount total number of iterations for iDSC
 * @param dscIterationCount total number of iterations for DSC
 * @param annealingStartFraction fraction of the iterations after which the temperature starts to fall
 * @param annealingEndFraction fraction of the iterations after which annealing has ended
 * @param trimmingStartFraction fraction of the iterations after which likelihood trimming starts
 * @param trimmingEndFraction fraction of the iterations after which trimming is complete
 * @param idscTemplateCount number of templates for iDSC (H)
 * @param dscTemplateCount number of templates for DSC (H)
 * @param dscAmplitudeFactors non-zero values of a DSC latent variable (Phi)
 * @param learningWindowCount learning uses one to two times this many windows, which bounds its time; the thesis uses
 *     all
 * @param minWindowCount minimum number of windows with a signal
 * @param learningSeconds duration from which those windows are sampled
 * @param fullLearningSeconds maximum duration for full learning, which uses every window
 * @param maxScaleRatio limit on the amplitude ratio of two DSC templates of one unit
 * @param maxResidualFraction limit on the fraction of the smaller template's energy that the larger leaves
 *     unexplained
 * @param maxLagSamples maximum lag for that comparison, after the extrema are aligned
 */
public record ThesisParameters(
        double lowHz,
        double highHz,
        double windowMs,
        float detectionThresholdSd,
        int preselectedCount,
        int maxActiveCount,
        int shiftCount,
        int earlyShiftCount,
        int finalIterationCount,
        int idscIterationCount,
        int dscIterationCount,
        double annealingStartFraction,
        double annealingEndFraction,
        double trimmingStartFraction,
        double trimmingEndFraction,
        int idscTemplateCount,
        int dscTemplateCount,
        List<Float> dscAmplitudeFactors,
        int learningWindowCount,
        int minWindowCount,
        double learningSeconds,
        double fullLearningSeconds,
        double maxScaleRatio,
        double maxResidualFraction,
        int maxLagSamples)
        implements Serializable {
    public static final ThesisParameters DEFAULT = new ThesisParameters(
            /* lowHz= */ 400,
            /* highHz= */ 4000,
            /* windowMs= */ 2,
            /* detectionThresholdSd= */ 3,
            /* preselectedCount= */ 6,
            /* maxActiveCount= */ 4,
            /* shiftCount= */ 10,
            /* earlyShiftCount= */ 3,
            /* finalIterationCount= */ 5,
            /* idscIterationCount= */ 100,
            /* dscIterationCount= */ 200,
            /* annealingStartFraction= */ 0.05,
            /* annealingEndFraction= */ 0.4,
            /* trimmingStartFraction= */ 0.3,
            /* trimmingEndFraction= */ 0.5,
            /* idscTemplateCount= */ 10,
            /* dscTemplateCount= */ 40,
            /* dscAmplitudeFactors= */ List.of(1f, 6f, 8f),
            /* learningWindowCount= */ 8000,
            /* minWindowCount= */ 100,
            /* learningSeconds= */ 240,
            /* fullLearningSeconds= */ 1200,
            /* maxScaleRatio= */ 1.4,
            /* maxResidualFraction= */ 0.2,
            /* maxLagSamples= */ 1);

    public ThesisParameters {
        requirePositive("lowHz", lowHz);
        requirePositive("highHz", highHz);
        requirePositive("windowMs", windowMs);
        requirePositive("detectionThresholdSd", detectionThresholdSd);
        requirePositive("preselectedCount", preselectedCount);
        requirePositive("maxActiveCount", maxActiveCount);
        requirePositive("shiftCount", shiftCount);
        requirePositive("earlyShiftCount", earlyShiftCount);
        requirePositive("finalIterationCount", finalIterationCount);
        requirePositive("idscIterationCount", idscIterationCount);
        requirePositive("dscIterationCount", dscIterationCount);
        requireFraction("annealingStartFraction", annealingStartFraction);
        requireFraction("annealingEndFraction", annealingEndFraction);
        requireFraction("trimmingStartFraction", trimmingStartFraction);
        requireFraction("trimmingEndFraction", trimmingEndFraction);
        requirePositive("idscTemplateCount", idscTemplateCount);
        requirePositive("dscTemplateCount", dscTemplateCount);
        dscAmplitudeFactors = ParameterValues.copyPositiveValues("dscAmplitudeFactors", dscAmplitudeFactors);
        requirePositive("learningWindowCount", learningWindowCount);
        requirePositive("minWindowCount", minWindowCount);
        requirePositive("learningSeconds", learningSeconds);
        requirePositive("fullLearningSeconds", fullLearningSeconds);
        requirePositive("maxScaleRatio", maxScaleRatio);
        requireFraction("maxResidualFraction", maxResidualFraction);
        requireNonNegative("maxLagSamples", maxLagSamples);
        requireLess("lowHz", lowHz, "highHz", highHz);
        requireLess("earlyShiftCount", earlyShiftCount, "shiftCount", shiftCount);
        requireLess("annealingStartFraction", annealingStartFraction, "annealingEndFraction", annealingEndFraction);
        requireLess("trimmingStartFraction", trimmingStartFraction, "trimmingEndFraction", trimmingEndFraction);
    }
}
