package org.spikesort.validation.intracellular;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.spikesort.compute.statistics.Quantiles;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Spikes;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.scoring.SortedSpikes;

/**
 * A sorting's score on the intracellularly recorded cell.
 *
 * @param channel the intracellular channel
 * @param lagMs the delay from the extracellular spike to the intracellular voltage peak
 */
public record PairedScore(int channel, double lagMs, Score score) {
    /** Wider than for extracellular ground truth, since the peak's lag grows as the spikes of a burst broaden. */
    private static final double TOLERANCE_MS = 1;
    /** Allows for the propagation of a spike along a dendrite, which takes milliseconds. */
    private static final double MAX_LAG_MS = 3;

    /**
     * Estimates the median lag of the unit that agrees best with {@code truth}, and scores the best unit at that lag.
     */
    public static PairedScore of(IntracellularSpikes truth, SortedSpikes result) {
        requireSpikes(truth);
        Spikes sorted = result.spikes();
        double rateHz = result.rateHz();
        OptionalInt unit =
                scoreAtLag(truth, 0, result, MAX_LAG_MS).cells().get(0).unit();
        double[] lags = IntStream.range(0, sorted.count())
                .filter(spike -> unit.isPresent() && sorted.units()[spike] == unit.getAsInt())
                .mapToDouble(spike -> computeLagToNearestPeak(truth.peaks(), sorted.samples()[spike]))
                .filter(lag -> Math.abs(lag) <= MAX_LAG_MS * rateHz / 1000)
                .toArray();
        long lag = (long) Quantiles.selectUpperMedian(lags);
        return new PairedScore(truth.channel(), 1000 * lag / rateHz, scoreAtLag(truth, lag, result, TOLERANCE_MS));
    }

    /** The score of the intracellularly recorded cell. */
    public Score.Cell cell() {
        return score.cells().get(0);
    }

    static void requireSpikes(IntracellularSpikes truth) {
        if (truth.peaks().length == 0) {
            throw new BadInputException("No intracellular spikes were found on channel " + truth.channel()
                    + ". If another channel holds the cell, name it with `validate --ic-channel N`.");
        }
    }

    private static Score scoreAtLag(IntracellularSpikes truth, long lag, SortedSpikes result, double toleranceMs) {
        long[] samples = Arrays.stream(truth.peaks()).map(peak -> peak - lag).toArray();
        GroundTruth singleCellTruth = new GroundTruth(List.of(new GroundTruth.Cell("intracellular", samples, 0, 0)));
        return Scorer.scoreLone(
                result.covered(singleCellTruth).cells().get(0), result.spikes(), result.rateHz(), toleranceMs);
    }

    private static long computeLagToNearestPeak(long[] peaks, long sample) {
        int searchResult = Arrays.binarySearch(peaks, sample);
        int next = searchResult < 0 ? -searchResult - 1 : searchResult;
        long after = peaks[Math.min(next, peaks.length - 1)] - sample;
        long before = peaks[Math.max(next - 1, 0)] - sample;
        return Math.abs(after) <= Math.abs(before) ? after : before;
    }
}
