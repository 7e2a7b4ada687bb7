package org.spikesort.filters.drift;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * The depths and amplitudes of the peaks in one time bin.
 *
 * @param depthsUm each peak's position along the probe
 * @param logAmplitudes each peak's amplitude, as the binary logarithm of its ratio to the detection threshold
 */
@SuppressWarnings("ArrayRecordComponent")
public record PeakLocations(double timeS, float[] depthsUm, float[] logAmplitudes) implements Serializable {
    /**
     * Returns at most {@code maxCount} peaks, subsampled evenly from {@code timeBins} and corrected for {@code drift}.
     */
    public static PeakLocations poolPeaks(List<PeakLocations> timeBins, Optional<Drift> drift, int maxCount) {
        int total =
                timeBins.stream().mapToInt(peaks -> peaks.logAmplitudes.length).sum();
        int stride = total / maxCount + 1;
        PeakLocations pool = new PeakLocations(0, new float[total / stride], new float[total / stride]);
        int visitedCount = 0;
        for (PeakLocations peaks : timeBins) {
            float[] displacements =
                    drift.map(motion -> motion.interpolateAtTime(peaks.timeS)).orElse(new float[0]);
            for (int i = 0; i < peaks.logAmplitudes.length; i++) {
                if (++visitedCount % stride == 0) {
                    float depth = peaks.depthsUm[i];
                    pool.depthsUm[visitedCount / stride - 1] =
                            depth - (drift.isPresent() ? drift.get().interpolateAtDepth(displacements, depth) : 0);
                    pool.logAmplitudes[visitedCount / stride - 1] = peaks.logAmplitudes[i];
                }
            }
        }
        return pool;
    }
}
