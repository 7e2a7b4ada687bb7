package org.spikesort.filters.drift;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of registration. Log likelihoods are in nats.
 *
 * @param knotSpacingUm approximate distance between the depths (knots) at which displacement is estimated
 * @param rigidRadiusUm maximum displacement in the rigid search
 * @param localRadiusUm maximum change of a knot's displacement in one non-rigid iteration
 * @param rigidIterationCount iterations with one displacement for all knots
 * @param localIterationCount iterations with one displacement for each knot
 * @param peakWeight weight of a peak's log likelihood; below 1, since the localisation errors of one unit are
 *     correlated
 * @param knotDifferenceSdUm prior standard deviation of the difference between the displacements of adjacent knots
 * @param initialJumpScaleUm change of displacement between time bins that costs 1 nat during initialisation
 * @param maxInitialJumpPenaltyNats upper limit of that cost
 * @param smoothingIntervalDivisor during initialisation, the histogram is smoothed at time bin t if t is a multiple of
 *     {@code 1 + t / smoothingIntervalDivisor}
 * @param chanceGainNats log likelihood that fitting noise gains for each time bin and knot
 * @param minGainPerPeakNats log likelihood that significant motion must gain for each peak, beyond the chance gain
 * @param minRangeUm mean displacement range at or below which motion within a recording is ignored
 * @param excursionGainPerPeakNats a time bin shows an excursion if it gains this for each peak, beyond the chance gain
 * @param minExcursionGainNats motion is also significant if the excursions together gain more than this beyond those
 *     limits
 */
public record RegistrationParameters(
        double knotSpacingUm,
        int rigidRadiusUm,
        int localRadiusUm,
        int rigidIterationCount,
        int localIterationCount,
        float peakWeight,
        float knotDifferenceSdUm,
        float initialJumpScaleUm,
        float maxInitialJumpPenaltyNats,
        int smoothingIntervalDivisor,
        double chanceGainNats,
        double minGainPerPeakNats,
        double minRangeUm,
        double excursionGainPerPeakNats,
        double minExcursionGainNats)
        implements Serializable {
    public static final RegistrationParameters DEFAULT = new RegistrationParameters(
            /* knotSpacingUm= */ 350,
            /* rigidRadiusUm= */ 100,
            /* localRadiusUm= */ 8,
            /* rigidIterationCount= */ 2,
            /* localIterationCount= */ 5,
            /* peakWeight= */ 0.3f,
            /* knotDifferenceSdUm= */ 8,
            /* initialJumpScaleUm= */ 2,
            /* maxInitialJumpPenaltyNats= */ 10,
            /* smoothingIntervalDivisor= */ 8,
            /* chanceGainNats= */ 3,
            /* minGainPerPeakNats= */ 0.04,
            /* minRangeUm= */ 4,
            /* excursionGainPerPeakNats= */ 0.25,
            /* minExcursionGainNats= */ 40);

    public RegistrationParameters {
        requirePositive("knotSpacingUm", knotSpacingUm);
        requireAtLeast("rigidRadiusUm", rigidRadiusUm, 1);
        requireAtLeast("localRadiusUm", localRadiusUm, 1);
        requireAtLeast("rigidIterationCount", rigidIterationCount, 0);
        requireAtLeast("localIterationCount", localIterationCount, 0);
        requirePositive("peakWeight", peakWeight);
        requirePositive("knotDifferenceSdUm", knotDifferenceSdUm);
        requirePositive("initialJumpScaleUm", initialJumpScaleUm);
        requireNonNegative("maxInitialJumpPenaltyNats", maxInitialJumpPenaltyNats);
        requireAtLeast("smoothingIntervalDivisor", smoothingIntervalDivisor, 1);
        requireNonNegative("chanceGainNats", chanceGainNats);
        requireNonNegative("minGainPerPeakNats", minGainPerPeakNats);
        requireNonNegative("minRangeUm", minRangeUm);
        requirePositive("excursionGainPerPeakNats", excursionGainPerPeakNats);
        requirePositive("minExcursionGainNats", minExcursionGainNats);
    }
}
