package org.spikesort.sorter.quality;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Thresholds of the notes on the layout of a channel group.
 *
 * @param maxUnlocatedChannelCount maximum number of channels without positions in a group that gets no note
 * @param minSilentChannelCount minimum number of channels without a unit at one end of a group for a note
 * @param minUnitCount minimum number of units on the other channels
 * @param maxChanceProbability maximum probability that uniformly distributed units leave those channels empty
 */
public record ProbeNoteParameters(
        int maxUnlocatedChannelCount, int minSilentChannelCount, int minUnitCount, double maxChanceProbability)
        implements Serializable {
    public static final ProbeNoteParameters DEFAULT = new ProbeNoteParameters(
            /* maxUnlocatedChannelCount= */ 16,
            /* minSilentChannelCount= */ 16,
            /* minUnitCount= */ 10,
            /* maxChanceProbability= */ 0.001);

    public ProbeNoteParameters {
        requirePositive("maxUnlocatedChannelCount", maxUnlocatedChannelCount);
        requirePositive("minSilentChannelCount", minSilentChannelCount);
        requirePositive("minUnitCount", minUnitCount);
        requireFraction("maxChanceProbability", maxChanceProbability);
    }
}
