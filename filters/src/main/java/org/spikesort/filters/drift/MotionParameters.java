package org.spikesort.filters.drift;

import java.io.Serializable;
import java.util.Objects;

/**
 * Tuned constants of motion estimation and correction.
 *
 * @param registration the search for displacements, and the test for significant motion
 * @param histogram the depth-amplitude histogram that peaks are registered to
 * @param prior the prior on the displacement over time
 * @param kriging the spatial interpolation that corrects motion
 */
public record MotionParameters(
        RegistrationParameters registration,
        HistogramParameters histogram,
        DisplacementPriorParameters prior,
        KrigingParameters kriging)
        implements Serializable {
    public static final MotionParameters DEFAULT = new MotionParameters(
            RegistrationParameters.DEFAULT,
            HistogramParameters.DEFAULT,
            DisplacementPriorParameters.DEFAULT,
            KrigingParameters.DEFAULT);

    public MotionParameters {
        Objects.requireNonNull(registration, "registration");
        Objects.requireNonNull(histogram, "histogram");
        Objects.requireNonNull(prior, "prior");
        Objects.requireNonNull(kriging, "kriging");
    }
}
