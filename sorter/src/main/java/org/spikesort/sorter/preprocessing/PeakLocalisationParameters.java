package org.spikesort.sorter.preprocessing;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters that select the groups, tiles and peaks from which motion is estimated.
 *
 * @param minChannelCount minimum number of channels in a group
 * @param minSpanUm minimum extent of a group along the probe
 * @param maxPitchUm maximum mean distance from a contact to its second-nearest neighbour; interpolation fails on
 *     sparser probes
 * @param detectionSeconds minimum duration of the sample that is tested for motion
 * @param estimationSeconds maximum duration from which motion is estimated, if the test finds any
 * @param thresholdSd peak detection threshold, in standard deviations of the noise
 * @param exclusionRadiusMs a peak must be the largest within this time; its temporal component has a third of this
 *     radius
 * @param neighbourCount number of channels in a peak's centre of mass; a peak must be the largest on twice as many
 * @param maxPeakCountPerTile maximum number of peaks that are localised in a tile
 * @param maxReferencePeakCount maximum number of peaks that a saved model keeps as its registration reference
 * @param detectionFraction that sample is at least this fraction of the recording, so that transient motion is seen
 */
public record PeakLocalisationParameters(
        int minChannelCount,
        double minSpanUm,
        double maxPitchUm,
        double detectionSeconds,
        double estimationSeconds,
        float thresholdSd,
        double exclusionRadiusMs,
        int neighbourCount,
        int maxPeakCountPerTile,
        int maxReferencePeakCount,
        double detectionFraction)
        implements Serializable {
    public static final PeakLocalisationParameters DEFAULT = new PeakLocalisationParameters(
            /* minChannelCount= */ 12,
            /* minSpanUm= */ 100,
            /* maxPitchUm= */ 60,
            /* detectionSeconds= */ 10,
            /* estimationSeconds= */ 1800,
            /* thresholdSd= */ 6,
            /* exclusionRadiusMs= */ 1,
            /* neighbourCount= */ 12,
            /* maxPeakCountPerTile= */ 800,
            /* maxReferencePeakCount= */ 50_000,
            /* detectionFraction= */ 0.125);

    public PeakLocalisationParameters {
        requirePositive("minChannelCount", minChannelCount);
        requirePositive("minSpanUm", minSpanUm);
        requirePositive("maxPitchUm", maxPitchUm);
        requirePositive("detectionSeconds", detectionSeconds);
        requirePositive("estimationSeconds", estimationSeconds);
        requirePositive("thresholdSd", thresholdSd);
        requirePositive("exclusionRadiusMs", exclusionRadiusMs);
        requirePositive("neighbourCount", neighbourCount);
        requirePositive("maxPeakCountPerTile", maxPeakCountPerTile);
        requirePositive("maxReferencePeakCount", maxReferencePeakCount);
        requireLess("neighbourCount", neighbourCount, "minChannelCount + 1", minChannelCount + 1);
        requireLess("detectionSeconds", detectionSeconds, "estimationSeconds", estimationSeconds);
        requireFraction("detectionFraction", detectionFraction);
    }
}
