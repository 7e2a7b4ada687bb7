package org.spikesort.filters.channels;

import java.util.Arrays;
import org.spikesort.compute.statistics.Quantiles;

/** Identifies electrodes in the tissue as connected components of channels with a correlated local field potential. */
final class LfpCorrelationGroups {
    private final LfpParameters parameters;
    private final ChannelStatistics[] statistics;
    private final boolean[] members;
    private final double medianBaseline;
    private final double medianNoiseSd;
    private final double medianLfpSd;

    /** Groups the {@code usable} channels by union-find, and accepts the groups that are large enough. */
    LfpCorrelationGroups(ChannelStatistics[] statistics, boolean[] usable, LfpParameters parameters) {
        this.parameters = parameters;
        this.statistics = statistics;
        int count = statistics.length;
        int[] parents = new int[count];
        for (int c = 0; c < count; c++) {
            parents[c] = c;
            for (int other = Math.max(0, c - parameters.comparedChannelCount()); other < c; other++) {
                if (usable[c] && usable[other] && haveCorrelatedLfp(statistics[c], statistics[other])) {
                    parents[findRoot(parents, other)] = c;
                }
            }
        }
        int[] sizes = new int[count];
        double[] noiseSums = new double[count];
        for (int c = 0; c < count; c++) {
            sizes[findRoot(parents, c)]++;
            noiseSums[findRoot(parents, c)] += statistics[c].noiseSd();
        }
        int largest = 0;
        for (int c = 1; c < count; c++) {
            // Ties go to the noisier group, since monitors that are correlated by line noise have less spike-band
            // noise.
            if (sizes[c] > sizes[largest] || (sizes[c] == sizes[largest] && noiseSums[c] > noiseSums[largest])) {
                largest = c;
            }
        }
        members = new boolean[count];
        double[] baselines = new double[count];
        double[] noiseSds = new double[count];
        double[] lfpSds = new double[count];
        int memberCount = 0;
        for (int c = 0; c < count; c++) {
            int group = findRoot(parents, c);
            members[c] = sizes[group]
                    >= (group == largest
                            ? parameters.minLargestGroupChannelCount()
                            : parameters.minGroupChannelCount());
            if (members[c]) {
                baselines[memberCount] = statistics[c].baseline();
                noiseSds[memberCount] = statistics[c].noiseSd();
                lfpSds[memberCount++] = statistics[c].lfpSd();
            }
        }
        medianBaseline = Quantiles.selectUpperMedian(Arrays.copyOf(baselines, memberCount));
        medianNoiseSd = Quantiles.selectUpperMedian(Arrays.copyOf(noiseSds, memberCount));
        medianLfpSd = Quantiles.selectUpperMedian(Arrays.copyOf(lfpSds, memberCount));
    }

    boolean containsChannel(int channel) {
        return members[channel];
    }

    /** Returns the median noise standard deviation of the electrodes. */
    double getMedianNoiseSd() {
        return medianNoiseSd;
    }

    /** Returns whether the LFP is so large that every electrode on the same amplifier must have one. */
    boolean hasStrongLfp() {
        return medianLfpSd > parameters.strongLfpRatio() * medianNoiseSd;
    }

    /** Returns whether {@code other} could be an electrode on the same amplifier, possibly in another brain region. */
    boolean isSimilarToElectrodes(ChannelStatistics other) {
        return isWithinFactor(other.noiseSd(), medianNoiseSd, parameters.similarNoiseFactor())
                && isWithinFactor(other.lfpSd(), medianLfpSd, parameters.similarLfpFactor())
                && Math.abs(other.baseline() - medianBaseline) < parameters.similarOffsetLfpSd() * medianLfpSd;
    }

    /** Returns whether {@code other} has a much higher LFP ratio than the electrodes. */
    boolean isLowPassed(ChannelStatistics other) {
        return other.computeLfpRatio() * medianNoiseSd > parameters.lowPassedRatioFactor() * medianLfpSd;
    }

    /** Returns whether the LFP of {@code other} is correlated with an electrode's, allowing for a filter's delay. */
    boolean isCorrelatedWithElectrode(ChannelStatistics other) {
        for (int c = 0; c < members.length; c++) {
            if (members[c] && statistics[c].estimateLfpCorrelation(other) > parameters.minCopyCorrelation()) {
                return true;
            }
        }
        return false;
    }

    private boolean haveCorrelatedLfp(ChannelStatistics a, ChannelStatistics b) {
        return a.hasLfp() && b.hasLfp() && a.estimateLfpCorrelation(b) > parameters.minCorrelation();
    }

    private static boolean isWithinFactor(double value, double reference, double factor) {
        return value < factor * reference && reference < factor * value;
    }

    private static int findRoot(int[] parents, int member) {
        int root = member;
        while (parents[root] != root) {
            parents[root] = parents[parents[root]];
            root = parents[root];
        }
        return root;
    }
}
