package org.spikesort.filters.channels;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireAtMost;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned thresholds for faulty channels.
 *
 * @param outlierNoiseFactor factor by which a channel's noise must differ from the median for it to be compared with
 *     its neighbours
 * @param neighbourCount maximum number of extracellular neighbours in that comparison
 * @param minNeighbourCount minimum number of them, below which the channel is accepted
 * @param noisyFactor multiple of the reference noise above which a channel is noisy
 * @param noisyQuantile quantile of the neighbours' noise that is the reference for {@code noisyFactor}
 * @param flatFactor divisor of the reference noise below which a channel is flat
 * @param flatQuantile quantile of the neighbours' noise that is the reference for {@code flatFactor}
 * @param excessMissingFraction fraction of non-finite values that a channel may have beyond the minimum over all
 *     channels
 * @param maxMissingFraction fraction of non-finite values above which a channel is always rejected
 * @param baseClippedFraction constant term of the clipped fraction above which a channel is saturated
 * @param clippedFactor multiple of the typical clipped fraction that is added to that term
 * @param clippedQuantile quantile of the channels' clipped fractions that is taken as typical
 * @param maxClippedFraction clipped fraction above which a channel is always saturated
 */
public record FaultParameters(
        double outlierNoiseFactor,
        int neighbourCount,
        int minNeighbourCount,
        double noisyFactor,
        double noisyQuantile,
        double flatFactor,
        double flatQuantile,
        double excessMissingFraction,
        double maxMissingFraction,
        double baseClippedFraction,
        double clippedFactor,
        double clippedQuantile,
        double maxClippedFraction)
        implements Serializable {
    public static final FaultParameters DEFAULT = new FaultParameters(
            /* outlierNoiseFactor= */ 2.5,
            /* neighbourCount= */ 8,
            /* minNeighbourCount= */ 2,
            /* noisyFactor= */ 3.5,
            /* noisyQuantile= */ 0.7,
            /* flatFactor= */ 8,
            /* flatQuantile= */ 0.3,
            /* excessMissingFraction= */ 0.02,
            /* maxMissingFraction= */ 0.9,
            /* baseClippedFraction= */ 0.1,
            /* clippedFactor= */ 5,
            /* clippedQuantile= */ 0.25,
            /* maxClippedFraction= */ 0.5);

    public FaultParameters {
        requirePositive("outlierNoiseFactor", outlierNoiseFactor);
        requireAtLeast("neighbourCount", neighbourCount, 1);
        requireAtLeast("minNeighbourCount", minNeighbourCount, 1);
        requirePositive("noisyFactor", noisyFactor);
        requireFraction("noisyQuantile", noisyQuantile);
        requirePositive("flatFactor", flatFactor);
        requireFraction("flatQuantile", flatQuantile);
        requireFraction("excessMissingFraction", excessMissingFraction);
        requireFraction("maxMissingFraction", maxMissingFraction);
        requireFraction("baseClippedFraction", baseClippedFraction);
        requireNonNegative("clippedFactor", clippedFactor);
        requireFraction("clippedQuantile", clippedQuantile);
        requireFraction("maxClippedFraction", maxClippedFraction);
        requireAtMost("minNeighbourCount", minNeighbourCount, "neighbourCount", neighbourCount);
    }
}
