package org.spikesort.sorter.units;

import java.util.List;
import java.util.Optional;
import org.spikesort.filters.drift.Drift;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.NoiseLevels;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.quality.QualityInput;
import org.spikesort.sorter.spikes.SpikeTrain;

/**
 * The properties of a channel group that the quality metrics of its units need.
 *
 * @param sortedSpans the spans that were sorted, disjoint and in time order
 * @param noiseSds the {@link NoiseLevels} in those spans
 * @param motion the motion that was corrected
 * @param motionEstimated whether motion could have been detected
 */
@SuppressWarnings("ArrayRecordComponent")
public record QualityContext(
        ChannelGroup group, List<Span> sortedSpans, float[] noiseSds, Optional<Drift> motion, boolean motionEstimated) {
    /** Creates the context for the samples of {@code tiles} outside {@code unsortedSpans}. */
    public static QualityContext of(
            PreprocessedTiles tiles, List<Span> unsortedSpans, float[] noiseSds, boolean motionEstimated) {
        ChannelGroup group = tiles.group();
        return new QualityContext(
                group,
                Spans.complement(unsortedSpans, group.getSampleCount()),
                noiseSds,
                tiles.getMotion(),
                motionEstimated);
    }

    double computeSortedSeconds() {
        return QualityInput.computeSeconds(sortedSpans, group.rateHz());
    }

    QualityInput createQualityInput(MergedUnit unit, int deadTime) {
        SpikeTrain train = unit.train();
        int peakChannel = unit.findPeakChannel();
        QualityInput.Fit fit = train.getSpikeCount() == 0
                ? QualityInput.Fit.UNKNOWN
                : new QualityInput.Fit(
                        unit.waveform().computePeakAmplitude() / noiseSds[peakChannel],
                        unit.isolationSd(),
                        computeMotionRangeUm(peakChannel),
                        train.computeMeanProbability(),
                        train.getExpectedMissedCount());
        return new QualityInput(
                train.samples(),
                train.getSamplesWithoutRefractoryPrior(deadTime),
                train.computeAmplitudes(),
                group.rateHz(),
                sortedSpans,
                fit);
    }

    /** Returns the range of the motion at {@code channel}: 0 if none was detected, and NaN if it was not estimated. */
    private double computeMotionRangeUm(int channel) {
        if (motion.isEmpty()) {
            return motionEstimated ? 0 : Double.NaN;
        }
        return motion.get().computeRangeUm(group.contacts().get(channel).yUm());
    }
}
