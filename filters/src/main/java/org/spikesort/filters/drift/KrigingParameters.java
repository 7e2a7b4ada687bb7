package org.spikesort.filters.drift;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of kriging.
 *
 * @param neighbourCount number of nearest contacts from which a position is interpolated
 * @param lengthScaleUm length scale of the Matérn 3/2 covariance
 * @param nuggetFraction fraction of the variance that is added to the covariance's diagonal, so that it is invertible
 */
public record KrigingParameters(int neighbourCount, double lengthScaleUm, double nuggetFraction)
        implements Serializable {
    public static final KrigingParameters DEFAULT =
            new KrigingParameters(/* neighbourCount= */ 14, /* lengthScaleUm= */ 30, /* nuggetFraction= */ 0.001);

    public KrigingParameters {
        requireAtLeast("neighbourCount", neighbourCount, 1);
        requirePositive("lengthScaleUm", lengthScaleUm);
        requirePositive("nuggetFraction", nuggetFraction);
    }
}
