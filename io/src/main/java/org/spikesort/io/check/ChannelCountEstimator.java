package org.spikesort.io.check;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Estimates the channel count of interleaved values. With the correct count, no value in a later frame has a smaller
 * mean squared difference from a sample than the next sample of the same channel. Among the counts that pass this test,
 * the estimate is the period with which the values and their step magnitudes repeat most strongly.
 */
final class ChannelCountEstimator {
    private static final int DEFAULT_MAX_CHANNELS = 520;
    private static final int MAX_CHANNELS = 2048;
    private static final int SAMPLED_POSITIONS = 4096;
    private static final int CANDIDATE_LAG_COUNT = 8;

    /** The score penalty per channel of a period. Chance scores 2 per channel: 1 for each of the two features. */
    private static final double PENALTY_PER_CHANNEL = 6;

    /** The penalised score above which a period is significant. */
    private static final double MIN_PERIOD_SCORE = 100;

    private final float[] values;
    private final long firstValueIndex;
    private final float[] standardisedValues;
    private final float[] stepMagnitudes;

    /** Creates an estimator for {@code values}, of which the first has index {@code firstValueIndex} in the file. */
    ChannelCountEstimator(float[] values, long firstValueIndex) {
        this.values = values;
        this.firstValueIndex = firstValueIndex;
        standardisedValues = values.clone();
        stepMagnitudes = new float[values.length];
        for (int i = 1; i < values.length; i++) {
            stepMagnitudes[i] = (float) Math.sqrt(Math.abs(values[i] - values[i - 1]));
        }
        standardise(standardisedValues);
        standardise(stepMagnitudes);
    }

    private static void standardise(float[] values) {
        double sum = 0;
        double sumOfSquares = 0;
        for (float value : values) {
            sum += value;
            sumOfSquares += (double) value * value;
        }
        double mean = sum / values.length;
        double variance = sumOfSquares / values.length - mean * mean;
        double scale = variance > 1e-12 * mean * mean ? 1 / Math.sqrt(variance) : 0;
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) ((values[i] - mean) * scale);
        }
    }

    /** Returns the estimated channel count, which is {@code statedCount} unless the values clearly contradict it. */
    int estimateChannelCount(int statedCount) {
        int maxCount =
                Math.min(Math.min(MAX_CHANNELS, values.length / 16), Math.max(DEFAULT_MAX_CHANNELS, 4 * statedCount));
        if (statedCount > maxCount) {
            return statedCount;
        }
        int bestCount = findBestCount(statedCount, maxCount);
        return FramePeriodDetector.detectFrameLength(
                bestCount == statedCount || isInterference(statedCount, bestCount, maxCount) ? statedCount : bestCount,
                values,
                maxCount);
    }

    /**
     * Returns whether only periodic interference supports {@code candidateCount}. That holds if no candidate remains
     * after cancelling the interference, and either {@code statedCount} then fits better than the candidate or, since
     * white noise favours no count, the interference is a pure tone. The offsets of four channels, or of three frames,
     * can resemble a tone; those of more rarely do.
     */
    private boolean isInterference(int statedCount, int candidateCount, int maxCount) {
        PeriodicNoiseCanceller canceller = new PeriodicNoiseCanceller(values, statedCount);
        ChannelCountEstimator residualEstimator =
                new ChannelCountEstimator(canceller.cancelPeriodicComponent(), firstValueIndex);
        return residualEstimator.findBestCount(statedCount, maxCount) == statedCount
                && (residualEstimator.computeSimilarityZScore(statedCount, candidateCount) > 3
                        || (candidateCount > Math.max(4, 3 * statedCount) && canceller.isTone()));
    }

    /** Returns the count up to {@code maxCount} for which consecutive samples of a channel differ least. */
    private int findBestCount(int statedCount, int maxCount) {
        float[] distances = computeLagDistances(maxCount);
        Set<Integer> candidates = findCandidateCounts(distances);
        candidates.removeIf(count -> distances[count] > distances[statedCount]
                || !isMoreSimilarAtLag(count, statedCount)
                || !isNoisy(count));
        // Adjacent electrodes also differ little, but the true count dominates the lag between them.
        List<Integer> undominated = candidates.stream()
                .filter(count -> candidates.stream().noneMatch(other -> isMoreSimilarAtLag(other, count)))
                .toList();
        int bestCount = statedCount;
        double bestScore = Double.NEGATIVE_INFINITY;
        for (int count : undominated.isEmpty() ? candidates : undominated) {
            double score = computePeriodScore(count);
            bestCount = score > bestScore ? count : bestCount;
            bestScore = Math.max(bestScore, score);
        }
        // A multiplexed ADC can make the end of one frame similar to the start of the next.
        boolean keepStatedCount =
                2 * bestCount <= statedCount && computePeriodScore(statedCount) > Math.max(MIN_PERIOD_SCORE, bestScore);
        return keepStatedCount ? statedCount : bestCount;
    }

    /** Returns the lags with the smallest {@code distances}, and their divisors. */
    private static Set<Integer> findCandidateCounts(float[] distances) {
        Set<Integer> candidates = new TreeSet<>();
        BitSet selectedLags = new BitSet();
        for (int round = 0; round < CANDIDATE_LAG_COUNT; round++) {
            int nearest = selectedLags.nextClearBit(1);
            for (int lag = nearest; lag < distances.length; lag++) {
                nearest = !selectedLags.get(lag) && distances[lag] < distances[nearest] ? lag : nearest;
            }
            selectedLags.set(nearest);
            for (int divisor = 1; divisor <= nearest; divisor++) {
                if (nearest % divisor == 0) {
                    candidates.add(divisor);
                }
            }
        }
        return candidates;
    }

    /** Returns a penalised score of how strongly the values and their step magnitudes repeat with {@code period}. */
    private double computePeriodScore(int period) {
        double explained = 0;

        for (float[] feature : List.of(standardisedValues, stepMagnitudes)) {
            for (float sum : sumByPhase(feature, period)) {
                explained += (double) sum * sum * period / values.length;
            }
        }
        return explained - PENALTY_PER_CHANNEL * period;
    }

    private static float[] sumByPhase(float[] values, int period) {
        float[] sums = new float[period];
        for (int frameStart = 0; frameStart + period <= values.length; frameStart += period) {
            for (int phase = 0; phase < period; phase++) {
                sums[phase] += values[frameStart + phase];
            }
        }
        return sums;
    }

    /** Returns the sum of squared differences at each lag up to {@code maxCount}. */
    private float[] computeLagDistances(int maxCount) {
        float[] distances = new float[maxCount + 1];
        float[] window = new float[maxCount + 1];
        for (long i = 0; i < SAMPLED_POSITIONS; i++) {
            System.arraycopy(
                    standardisedValues,
                    (int) (i * SampleTypeDetector.STRIDE % (standardisedValues.length - maxCount)),
                    window,
                    0,
                    maxCount + 1);
            addSquaredDifferences(window, window[0], distances);
        }
        return distances;
    }

    private static void addSquaredDifferences(float[] values, float reference, float[] sums) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += (values[i] - reference) * (values[i] - reference);
        }
    }

    private boolean isMoreSimilarAtLag(int lag, int channelCount) {
        return computeSimilarityZScore(lag, channelCount) > 6;
    }

    /**
     * Returns the z-score by which pairs {@code lag} apart in different frames differ less than consecutive samples of
     * a channel; 0 if the reduction is at most 6%.
     */
    private double computeSimilarityZScore(int lag, int channelCount) {
        double baseline = 0;
        double reduction = 0;
        double sumOfSquares = 0;
        for (int i = channelCount; i + lag + channelCount < standardisedValues.length; i++) {
            if ((firstValueIndex + i) % channelCount + lag >= channelCount) {
                double consecutiveDistance = (square(standardisedValues[i + channelCount] - standardisedValues[i])
                                + square(standardisedValues[i + lag] - standardisedValues[i + lag - channelCount]))
                        / 2;
                double difference = consecutiveDistance - square(standardisedValues[i + lag] - standardisedValues[i]);
                baseline += consecutiveDistance;
                reduction += difference;
                sumOfSquares += difference * difference;
            }
        }
        return reduction > 0.06 * baseline ? reduction / Math.sqrt(sumOfSquares) : 0;
    }

    /**
     * Returns whether the channels of this count would be noisy like electrodes, unlike ramps or other test patterns.
     */
    private boolean isNoisy(int channelCount) {
        int nonlinearCount = 0;
        for (int i = 0; i + 2 * channelCount < values.length; i++) {
            float step = values[i + channelCount] - values[i];
            nonlinearCount +=
                    Math.abs(values[i + 2 * channelCount] - values[i + channelCount] - step) > 0.1f * Math.abs(step)
                            ? 1
                            : 0;
        }
        return nonlinearCount > values.length / 3;
    }

    private static double square(double value) {
        return value * value;
    }
}
