package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireAboveOne;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The slow trends of a template's rate and amplitude, which are smoothed as random walks.
 *
 * @param spikesPerKnot spikes per knot of a long train
 * @param maxKnotCount maximum number of knots
 * @param sparseSpikesPerKnot spikes per knot of a short train
 * @param sparseMaxKnotCount maximum number of knots at {@code sparseSpikesPerKnot}
 * @param minEvidenceNats log-likelihood gain that a trend needs over a constant
 * @param minStepVarianceFactor smallest step variance that is tried, as a multiple of the inverse mean precision of the
 *     knots
 * @param maxStepVarianceFactor upper limit of the step variance, on the same scale
 * @param stepGridRatio ratio of successive step variances
 * @param initialVariance variance of the Kalman filter's initial state, whose mean is 1
 * @param rateDispersionFactor variance of a spike count relative to a Poisson count's; bursts raise it
 * @param minRootRateFraction lower limit of the square root of the rate, relative to that of the mean rate
 * @param transientLogRateRange a template is transient if its natural log rate varies by more than this
 */
public record TrendParameters(
        double spikesPerKnot,
        int maxKnotCount,
        double sparseSpikesPerKnot,
        int sparseMaxKnotCount,
        double minEvidenceNats,
        double minStepVarianceFactor,
        double maxStepVarianceFactor,
        double stepGridRatio,
        double initialVariance,
        double rateDispersionFactor,
        double minRootRateFraction,
        float transientLogRateRange)
        implements Serializable {
    public static final TrendParameters DEFAULT = new TrendParameters(
            /* spikesPerKnot= */ 25,
            /* maxKnotCount= */ 96,
            /* sparseSpikesPerKnot= */ 3,
            /* sparseMaxKnotCount= */ 8,
            /* minEvidenceNats= */ 4,
            /* minStepVarianceFactor= */ 0.01,
            /* maxStepVarianceFactor= */ 300,
            /* stepGridRatio= */ 4,
            /* initialVariance= */ 100,
            /* rateDispersionFactor= */ 2,
            /* minRootRateFraction= */ 0.1,
            /* transientLogRateRange= */ 2f);

    public TrendParameters {
        requirePositive("spikesPerKnot", spikesPerKnot);
        requirePositive("maxKnotCount", maxKnotCount);
        requirePositive("sparseSpikesPerKnot", sparseSpikesPerKnot);
        requirePositive("sparseMaxKnotCount", sparseMaxKnotCount);
        requireNonNegative("minEvidenceNats", minEvidenceNats);
        requirePositive("minStepVarianceFactor", minStepVarianceFactor);
        requirePositive("maxStepVarianceFactor", maxStepVarianceFactor);
        requireAboveOne("stepGridRatio", stepGridRatio);
        requirePositive("initialVariance", initialVariance);
        requirePositive("rateDispersionFactor", rateDispersionFactor);
        requirePositive("minRootRateFraction", minRootRateFraction);
        requirePositive("transientLogRateRange", transientLogRateRange);
        requireLess("minStepVarianceFactor", minStepVarianceFactor, "maxStepVarianceFactor", maxStepVarianceFactor);
    }
}
