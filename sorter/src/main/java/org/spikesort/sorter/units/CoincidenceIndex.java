package org.spikesort.sorter.units;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.spikesort.io.Spikes;
import org.spikesort.sorter.quality.DuplicateParameters;
import org.spikesort.sorter.spikes.SpikeTrain;

/**
 * Finds sharp peaks in the cross-correlograms of a train with the trains of larger norm. A query visits only the merged
 * spikes around a bounded sample of the train's spikes.
 */
final class CoincidenceIndex {
    private final List<SpikeTrain> trains;
    private final double[] meanNorms;
    private final Spikes merged;
    private final double rateHz;

    CoincidenceIndex(List<SpikeTrain> trains, double rateHz) {
        this.trains = List.copyOf(trains);
        this.rateHz = rateHz;
        meanNorms = trains.stream().mapToDouble(SpikeTrain::computeMeanNorm).toArray();
        merged = SpikeTrain.mergeInTimeOrder(trains);
    }

    /** Returns whether the train at {@code trainIndex} has a sharp peak near zero lag with a train of larger norm. */
    boolean hasDuplicateSpikes(int trainIndex, DuplicateParameters parameters) {
        int width = toSampleCount(parameters.peakWidthMs());
        int maxLag = toSampleCount(parameters.maxLagMs());
        int testedCount =
                Math.min(parameters.maxSpikeCount(), trains.get(trainIndex).getSpikeCount());
        for (LagHistogram histogram : countLags(trainIndex, testedCount, _ -> true, -maxLag, maxLag, width)) {
            for (int lag = -maxLag; lag <= maxLag; lag++) {
                int peakCount = histogram.countPeak(lag);
                int flankCount = histogram.countFlank(lag);
                int excess = peakCount - flankCount;
                if (excess > parameters.minExcessFraction() * testedCount
                        && peakCount > parameters.minPeakRatio() * flankCount
                        && excess > parameters.minExcessSd() * Math.sqrt(peakCount + flankCount)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Returns whether most spikes of the train at {@code trainIndex} lie at a few fixed lags after those of one train
     * of larger norm, whose index satisfies {@code isNearby}.
     */
    boolean followsAtFixedLags(int trainIndex, IntPredicate isNearby, FixedLagParameters parameters) {
        int width = toSampleCount(parameters.peakWidthMs());
        int maxLag = toSampleCount(parameters.maxLagMs());
        int testedCount =
                Math.min(parameters.maxSpikeCount(), trains.get(trainIndex).getSpikeCount());
        // The first window excludes lag 0, where a peak is a duplicate and not a later part of the waveform.
        int minLag = width / 2 + 1;
        return countLags(trainIndex, testedCount, isNearby, minLag, maxLag, width).stream()
                .anyMatch(histogram -> countLockedSpikes(histogram, minLag, maxLag, width, parameters)
                        > parameters.maxLockedFraction() * testedCount);
    }

    /** Returns the sum of the largest significant excesses in disjoint windows. */
    private static int countLockedSpikes(
            LagHistogram histogram, int minLag, int maxLag, int width, FixedLagParameters parameters) {
        double minExcess = Math.max(
                parameters.minExcessCount(), parameters.minExcessSd() * Math.sqrt(histogram.computeMeanWindowCount()));
        int[] excesses = new int[Math.max(minLag, maxLag) + 1];
        for (int lag = minLag; lag <= maxLag; lag++) {
            excesses[lag] = histogram.countPeak(lag) - histogram.countFlank(lag);
        }
        int lockedCount = 0;
        for (int i = 0; i < parameters.maxLagCount(); i++) {
            int bestLag = minLag;
            for (int lag = minLag; lag <= maxLag; lag++) {
                bestLag = excesses[lag] > excesses[bestLag] ? lag : bestLag;
            }
            if (excesses[bestLag] < minExcess) {
                break;
            }
            lockedCount += excesses[bestLag];
            Arrays.fill(excesses, Math.max(0, bestLag - width + 1), Math.min(excesses.length, bestLag + width), 0);
        }
        return lockedCount;
    }

    /** Returns a histogram for each selected train of larger norm that fires near any of {@code testedCount} spikes. */
    private List<LagHistogram> countLags(
            int trainIndex, int testedCount, IntPredicate isSelected, int minLag, int maxLag, int width) {
        SpikeTrain train = trains.get(trainIndex);
        int firstLag = minLag - LagHistogram.MARGIN_WIDTHS * width;
        int lastLag = maxLag + LagHistogram.MARGIN_WIDTHS * width;
        int[][] counts = new int[trains.size()][];
        long[] samples = merged.samples();
        for (int i = 0; i < testedCount; i++) {
            long sample = train.getSample((int) ((long) i * train.getSpikeCount() / testedCount));
            for (int j = Spikes.firstFrom(samples, sample - lastLag);
                    j < samples.length && samples[j] <= sample - firstLag;
                    j++) {
                int other = merged.units()[j];
                if (meanNorms[other] > meanNorms[trainIndex] && isSelected.test(other)) {
                    if (counts[other] == null) {
                        counts[other] = new int[lastLag - firstLag + 1];
                    }
                    counts[other][(int) (sample - samples[j]) - firstLag]++;
                }
            }
        }
        return Arrays.stream(counts)
                .filter(Objects::nonNull)
                .map(lagCounts -> new LagHistogram(lagCounts, firstLag, width))
                .toList();
    }

    private int toSampleCount(double durationMs) {
        return Math.max(1, (int) Math.round(durationMs * rateHz / 1000));
    }

    /** A cross-correlogram with one bin per sample, which is read in windows of {@code width} bins. */
    private static final class LagHistogram {
        /** The extent of a window and its flanks on either side of its centre, in window widths. */
        static final int MARGIN_WIDTHS = 2;

        private final int[] cumulativeCounts;
        private final int firstLag;
        private final int width;

        LagHistogram(int[] counts, int firstLag, int width) {
            this.firstLag = firstLag;
            this.width = width;
            cumulativeCounts = new int[counts.length + 1];
            for (int i = 0; i < counts.length; i++) {
                cumulativeCounts[i + 1] = cumulativeCounts[i] + counts[i];
            }
        }

        /** Returns the count in the window centred on {@code lag}. */
        int countPeak(int lag) {
            int start = lag - width / 2 - firstLag;
            return cumulativeCounts[start + width] - cumulativeCounts[start];
        }

        /**
         * Returns the larger count of the two windows half a width away from that of {@code lag}. It includes broad
         * synchrony as well as chance coincidences.
         */
        int countFlank(int lag) {
            int offset = width + width / 2;
            return Math.max(countPeak(lag - offset), countPeak(lag + offset));
        }

        double computeMeanWindowCount() {
            int binCount = cumulativeCounts.length - 1;
            return (double) cumulativeCounts[binCount] * width / binCount;
        }
    }
}
