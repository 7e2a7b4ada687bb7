package org.spikesort.sorter.preprocessing;

import java.util.List;
import java.util.Optional;
import org.spikesort.filters.drift.Drift;
import org.spikesort.filters.drift.PeakLocations;

/**
 * The result of {@link MotionEstimator}.
 *
 * @param motion empty if no motion was detected
 * @param peaksByTile the localised peaks of the tiles that were read; empty if motion was not estimated
 */
public record MotionEstimate(Optional<Drift> motion, List<PeakLocations> peaksByTile) {
    static final MotionEstimate NONE = new MotionEstimate(Optional.empty(), List.of());
}
