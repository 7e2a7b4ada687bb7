package org.spikesort.filters.noise;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of whitening. A ridge is added to the diagonal of a noise covariance, as a fraction of each channel's
 * variance.
 *
 * @param maxJointChannelCount maximum channel count at which channels and lags are whitened by one joint filter; above
 *     it, a spatial filter is followed by a temporal one
 * @param neighbourCount number of nearest channels, its own included, over which a channel is whitened
 * @param maxLagMs half-width of the temporal filter
 * @param jointRidgeFraction ridge of the joint filter
 * @param spatialRidgeFraction ridge of the spatial filter
 * @param temporalRidgeFraction ridge of the temporal filter
 * @param densityChannelCount number of channels of the spike-like pulse whose noise density is scaled to 1 if whitening
 *     is off
 */
public record WhiteningParameters(
        int maxJointChannelCount,
        int neighbourCount,
        double maxLagMs,
        double jointRidgeFraction,
        double spatialRidgeFraction,
        double temporalRidgeFraction,
        int densityChannelCount)
        implements Serializable {
    public static final WhiteningParameters DEFAULT = new WhiteningParameters(
            /* maxJointChannelCount= */ 4,
            /* neighbourCount= */ 16,
            /* maxLagMs= */ 0.4,
            /* jointRidgeFraction= */ 0.05,
            /* spatialRidgeFraction= */ 0.0125,
            /* temporalRidgeFraction= */ 0.1,
            /* densityChannelCount= */ 4);

    public WhiteningParameters {
        requireAtLeast("maxJointChannelCount", maxJointChannelCount, 0);
        requireAtLeast("neighbourCount", neighbourCount, 1);
        requirePositive("maxLagMs", maxLagMs);
        requirePositive("jointRidgeFraction", jointRidgeFraction);
        requirePositive("spatialRidgeFraction", spatialRidgeFraction);
        requirePositive("temporalRidgeFraction", temporalRidgeFraction);
        requireAtLeast("densityChannelCount", densityChannelCount, 1);
    }
}
