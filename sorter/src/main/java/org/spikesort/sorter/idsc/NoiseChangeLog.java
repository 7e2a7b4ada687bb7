package org.spikesort.sorter.idsc;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.io.Span;
import org.spikesort.sorter.preprocessing.ChannelGroup;

/** Accumulates the tiles in which a channel was faulty or the noise level changed, and describes them as notes. */
final class NoiseChangeLog {
    /** A set of tiles, which are added in time order. */
    private static final class Period {
        long start = -1;
        long end;
        long sampleCount;

        void add(Span span) {
            start = start < 0 ? span.start() : start;
            end = span.end();
            sampleCount += span.end() - span.start();
        }

        String describe(double rateHz) {
            return String.format(
                    Locale.ROOT,
                    "for %.1f s between %.1f and %.1f s",
                    sampleCount / rateHz,
                    start / rateHz,
                    end / rateHz);
        }
    }

    private final ChannelGroup group;
    private final Map<Integer, Period> faultsByChannel = new TreeMap<>();
    private final Period levelChange = new Period();
    private double weightedLogRatio;

    NoiseChangeLog(ChannelGroup group) {
        this.group = group;
    }

    /** Records the state of the tile that covers {@code span} of the recording. */
    void addTile(Span span, float noiseRatio, int[] faultyChannels) {
        for (int channel : faultyChannels) {
            faultsByChannel
                    .computeIfAbsent(group.columns()[channel], _ -> new Period())
                    .add(span);
        }
        if (noiseRatio != 1) {
            levelChange.add(span);
            weightedLogRatio += (span.end() - span.start()) * StrictMath.log(noiseRatio);
        }
    }

    List<String> createNotes() {
        List<String> notes = new ArrayList<>();
        faultsByChannel.forEach((column, period) -> notes.add("Channel " + column + " was noisy or flat "
                + period.describe(group.rateHz()) + ". That time was sorted from the other channels."));
        if (levelChange.sampleCount > 0) {
            notes.add(String.format(
                    Locale.ROOT,
                    "The noise of group %d was about %.2g times its usual level %s. That time was rescaled.",
                    group.id(),
                    StrictMath.exp(weightedLogRatio / levelChange.sampleCount),
                    levelChange.describe(group.rateHz())));
        }
        return notes;
    }
}
