package org.spikesort.filters.drift;

import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of the prior on the displacement: a Gaussian random walk with rare jumps.
 *
 * @param randomWalkSdUm standard deviation of the random walk over one second
 * @param jumpWeight unnormalised probability of a jump to any one displacement between two time bins
 * @param kernelRadiusSd radius at which the Gaussian transition kernel is truncated
 */
public record DisplacementPriorParameters(double randomWalkSdUm, double jumpWeight, double kernelRadiusSd)
        implements Serializable {
    public static final DisplacementPriorParameters DEFAULT =
            new DisplacementPriorParameters(/* randomWalkSdUm= */ 1, /* jumpWeight= */ 1e-5, /* kernelRadiusSd= */ 4);

    public DisplacementPriorParameters {
        requirePositive("randomWalkSdUm", randomWalkSdUm);
        requirePositive("jumpWeight", jumpWeight);
        requirePositive("kernelRadiusSd", kernelRadiusSd);
    }
}
