package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The limits on the spike features that an E-step keeps for births and splits.
 *
 * @param totalValueCount feature values that all templates share
 * @param minCapacity lower limit of the regularly sampled spikes per template
 * @param maxCapacity upper limit of that number
 * @param misfitFraction worst-fitting spikes that are kept in addition, as a fraction of that number
 * @param blockSamples length of the time blocks that are sampled
 */
public record ReservoirParameters(
        double totalValueCount, int minCapacity, int maxCapacity, double misfitFraction, int blockSamples)
        implements Serializable {
    public static final ReservoirParameters DEFAULT = new ReservoirParameters(
            /* totalValueCount= */ 50_000_000,
            /* minCapacity= */ 1000,
            /* maxCapacity= */ 4000,
            /* misfitFraction= */ 0.25,
            /* blockSamples= */ 16384);

    public ReservoirParameters {
        requirePositive("totalValueCount", totalValueCount);
        requirePositive("minCapacity", minCapacity);
        requirePositive("maxCapacity", maxCapacity);
        requireFraction("misfitFraction", misfitFraction);
        requirePositive("blockSamples", blockSamples);
    }
}
