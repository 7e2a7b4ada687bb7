package org.spikesort.sorter.units;

import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.NoiseLevelParameters;
import org.spikesort.sorter.quality.QualityMetrics;
import org.spikesort.sorter.waveforms.MeanWaveformParameters;

/** Options for turning spike trains into units with waveforms, quality metrics and labels. */
public record UnitOptions(
        MeanWaveformParameters waveforms,
        NoiseLevelParameters noiseLevels,
        UnitFilterParameters filter,
        QualityMetrics metrics) {
    /** Returns the interval within which two detections of one unit are one spike. */
    int computeDeadTimeSamples(ChannelGroup group) {
        return group.toSampleCount(metrics.refractory().deadTimeMs());
    }
}
