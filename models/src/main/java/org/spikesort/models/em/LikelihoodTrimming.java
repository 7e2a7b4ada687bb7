package org.spikesort.models.em;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.math3.distribution.BinomialDistribution;

/**
 * Trims the least likely points from the statistics (the thesis's "data cut"). A truncated state set cannot explain
 * points with more than gamma causes, so the expected fraction of such points is dropped.
 *
 * @param elements the number of elements (H), all with the same activation probability
 * @param maxActive the maximum number of active elements in a state (gamma)
 */
public record LikelihoodTrimming(int elements, int maxActive) {
    /**
     * A prior that requires dropping a larger fraction is too dense for gamma, and would diverge without this limit.
     */
    private static final double MAX_DROPPED_FRACTION = 0.5;

    private record ScoredPoint(int point, double logLikelihood) {}

    /** Returns how many of a batch's points are dropped, given an element's activation probability {@code activity}. */
    public int countDropped(int pointCount, double activity, IterationSettings settings) {
        return (int) (pointCount
                        * settings.trimming()
                        * Math.min(MAX_DROPPED_FRACTION, computeBinomialTail(maxActive, elements, activity))
                + 0.5);
    }

    /**
     * Estimates an element's activation probability over all points, including the dropped ones. The kept points have
     * at most gamma causes, so their mean {@code keptActivity} is biased low. As in EM for truncated data, each dropped
     * point contributes its expectation under the previous prior, given more than gamma causes. Solving directly for
     * the prior that yields {@code keptActivity} has the same fixed point, but overshoots: stronger trimming leaves
     * sparser points, and on heterogeneous data the two oscillate indefinitely.
     *
     * @param previousActivity the activation probability that determined the trimming
     */
    public double estimateActivity(double previousActivity, double keptActivity, IterationSettings settings) {
        double tailProbability = computeBinomialTail(maxActive, elements, previousActivity);
        double tailAndActiveProbability =
                previousActivity * computeBinomialTail(maxActive - 1, elements - 1, previousActivity);
        return keptActivity
                + settings.trimming()
                        * Math.min(1, MAX_DROPPED_FRACTION / tailProbability)
                        * (tailAndActiveProbability - tailProbability * keptActivity);
    }

    private static double computeBinomialTail(int successes, int trials, double probability) {
        return 1 - new BinomialDistribution(null, trials, probability).cumulativeProbability(successes);
    }

    /**
     * Calls {@code keep} for all points but the {@code droppedCount} least likely. Each call directly follows a call of
     * {@code infer} for the same point, so no posterior has to be stored.
     *
     * @param infer computes a point's posterior and returns its log likelihood
     */
    public static void forEachKept(int pointCount, int droppedCount, IntToDoubleFunction infer, IntConsumer keep) {
        PriorityQueue<ScoredPoint> leastLikely = new PriorityQueue<>(
                Comparator.comparingDouble(ScoredPoint::logLikelihood).reversed());
        for (int point = 0; point < pointCount; point++) {
            double logLikelihood = infer.applyAsDouble(point);
            if (leastLikely.size() < droppedCount) {
                leastLikely.add(new ScoredPoint(point, logLikelihood));
            } else if (droppedCount > 0 && logLikelihood < leastLikely.element().logLikelihood()) {
                int readmitted = leastLikely.remove().point();
                leastLikely.add(new ScoredPoint(point, logLikelihood));
                double _ = infer.applyAsDouble(readmitted);
                keep.accept(readmitted);
            } else {
                keep.accept(point);
            }
        }
    }
}
