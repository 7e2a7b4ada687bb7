package org.spikesort.filters.channels;

import org.jspecify.annotations.Nullable;

/** Detects channels without an LFP whose spike band is a filtered copy of another channel's. */
final class DuplicateChannelDetector {
    private final ChannelChunks[] shortSample;
    private final ChannelStatistics[] statistics;
    private final int comparedChannelCount;
    private final DuplicateParameters parameters;
    private final @Nullable PhaseLockingEstimator[] estimators;

    DuplicateChannelDetector(
            ChannelChunks[] shortSample,
            ChannelStatistics[] statistics,
            int comparedChannelCount,
            DuplicateParameters parameters) {
        this.shortSample = shortSample;
        this.statistics = statistics;
        this.comparedChannelCount = comparedChannelCount;
        this.parameters = parameters;
        estimators = new PhaseLockingEstimator[shortSample.length];
    }

    /** Returns whether channel {@code c} is phase-locked to a channel with a much higher LFP ratio. */
    boolean isHighPassedCopy(int c) {
        int last = Math.min(shortSample.length - 1, c + comparedChannelCount);
        for (int source = Math.max(0, c - comparedChannelCount); source <= last && lacksLfp(c); source++) {
            if (statistics[source].computeLfpRatio()
                            > parameters.minSourceLfpRatioFactor() * statistics[c].computeLfpRatio()
                    && computePlv(c, source) > parameters.minCopyPlv()) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns whether channel {@code c}, among a few channels that were all high-passed, is phase-locked to exactly one
     * other, and differs more than that one from the most strongly locked third channel.
     */
    boolean isCopyInIsolatedPair(int c) {
        if (shortSample.length < parameters.minPairSearchChannelCount()
                || shortSample.length > comparedChannelCount
                || !lacksLfp(c)) {
            return false;
        }
        int partner = findMostLockedChannel(c, c);
        // Both channels of a pair are compared with the same third channel, so at most one of them is rejected.
        int third = findMostLockedChannel(Math.min(c, partner), Math.max(c, partner));
        return lacksLfp(partner)
                && computePlv(c, partner) > parameters.minPairPlv()
                && computePlv(c, third) < parameters.maxThirdChannelPlv()
                && computeStatisticsDistance(c, third) > computeStatisticsDistance(partner, third);
    }

    /** Returns the channel, other than {@code c} and {@code excluded}, with the highest phase locking to {@code c}. */
    private int findMostLockedChannel(int c, int excluded) {
        int mostLocked = -1;
        for (int other = 0; other < shortSample.length; other++) {
            if (other != c
                    && other != excluded
                    && (mostLocked < 0 || computePlv(c, other) > computePlv(c, mostLocked))) {
                mostLocked = other;
            }
        }
        return mostLocked;
    }

    private double computeStatisticsDistance(int a, int b) {
        return Math.abs(Math.log(statistics[a].noiseSd() / statistics[b].noiseSd()))
                + Math.abs(Math.log(statistics[a].computeLfpRatio() / statistics[b].computeLfpRatio()));
    }

    private boolean lacksLfp(int c) {
        return statistics[c].noiseSd() > 0 && !statistics[c].hasLfp();
    }

    private double computePlv(int a, int b) {
        return getEstimator(a).computePlv(getEstimator(b));
    }

    private PhaseLockingEstimator getEstimator(int c) {
        PhaseLockingEstimator estimator = estimators[c];
        if (estimator == null) {
            estimator = new PhaseLockingEstimator(shortSample[c], parameters);
            estimators[c] = estimator;
        }
        return estimator;
    }
}
