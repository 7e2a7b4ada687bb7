package org.spikesort.sorter.thesis;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters that the fixed-window methods, {@link DscSorter} and {@link ThesisMethod}, have in common.
 *
 * @param reportOffsetFraction fraction of the overlap between windows that precedes the frames in which a window
 *     reports spikes
 * @param lagStepSamples resolution of the lag at which two templates are compared
 * @param logJointMarginNats margin of the truncated state search, below the best log joint probability
 */
public record FixedWindowParameters(double reportOffsetFraction, double lagStepSamples, double logJointMarginNats)
        implements Serializable {
    public static final FixedWindowParameters DEFAULT = new FixedWindowParameters(
            /* reportOffsetFraction= */ 0.4, /* lagStepSamples= */ 0.25, /* logJointMarginNats= */ 8);

    public FixedWindowParameters {
        requireFraction("reportOffsetFraction", reportOffsetFraction);
        requirePositive("lagStepSamples", lagStepSamples);
        requirePositive("logJointMarginNats", logJointMarginNats);
    }
}
