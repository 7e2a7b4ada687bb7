package org.spikesort.filters.channels;

import static org.spikesort.compute.check.ParameterChecks.requireAtMost;

import java.io.Serializable;
import java.util.Objects;

/**
 * Tuned constants of channel classification.
 *
 * @param sampling how much of the recording is read
 * @param statistics the noise and LFP statistics of a channel
 * @param faults detection of flat, noisy, saturated and non-finite channels
 * @param lfp grouping of channels by their local field potential
 * @param duplicates detection of filtered copies of another channel
 * @param eventShapes detection of action potentials, current steps and spikes in a raw trace
 * @param eventCounts classification of a channel by the counts of those events
 */
public record ChannelParameters(
        SamplingParameters sampling,
        StatisticsParameters statistics,
        FaultParameters faults,
        LfpParameters lfp,
        DuplicateParameters duplicates,
        EventShapeParameters eventShapes,
        EventCountParameters eventCounts)
        implements Serializable {
    public static final ChannelParameters DEFAULT = new ChannelParameters(
            SamplingParameters.DEFAULT,
            StatisticsParameters.DEFAULT,
            FaultParameters.DEFAULT,
            LfpParameters.DEFAULT,
            DuplicateParameters.DEFAULT,
            EventShapeParameters.DEFAULT,
            EventCountParameters.DEFAULT);

    public ChannelParameters {
        Objects.requireNonNull(sampling, "sampling");
        Objects.requireNonNull(statistics, "statistics");
        Objects.requireNonNull(faults, "faults");
        Objects.requireNonNull(lfp, "lfp");
        Objects.requireNonNull(duplicates, "duplicates");
        Objects.requireNonNull(eventShapes, "eventShapes");
        Objects.requireNonNull(eventCounts, "eventCounts");
        requireAtMost("stepTransientMs", eventCounts.stepTransientMs(), "marginMs", eventShapes.marginMs());
    }
}
