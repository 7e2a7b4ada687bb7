package org.spikesort.models.causes;

import java.io.Serializable;
import java.util.Arrays;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.LikelihoodTrimming;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.Regression;

/** EM for {@link CausesModel} under any rule. It adds no parameter noise. */
record CausesEm<S>(Rule<S> rule, Truncation truncation)
        implements Model<CausesModel, float[][], CausesEm.Statistics<S>> {
    private static final double MIN_PROBABILITY = 1e-6;
    private static final double MIN_VARIANCE = 1e-4;

    /** A slab is not updated if its cause is active in fewer points than this, in expectation. */
    private static final double MIN_SLAB_COUNT = 2;

    /** Sufficient statistics: the rule's {@code sums}, and each cause's summed probability, value and squared value. */
    record Statistics<S>(S sums, double[] counts, double[] values, double[] squares, long points, double logLikelihood)
            implements Serializable {}

    @Override
    public Statistics<S> expect(CausesModel model, float[][] points, IterationSettings settings) {
        Joint<S> joint = rule.joint(model);
        BestFirstSearch search = new BestFirstSearch(model, joint, truncation, settings.temperature());
        double[] counts = new double[model.size()];
        double[] values = new double[counts.length];
        double[] squares = new double[counts.length];
        double[] logLikelihood = {0};
        BestFirstSearch.Visitor accumulator = (state, weight) -> {
            joint.tally(weight);
            for (long rest = state; rest != 0; rest &= rest - 1) {
                int member = Long.numberOfTrailingZeros(rest);
                int h = search.members[member];
                double value = joint.value(member);
                counts[h] += weight;
                values[h] += weight * value;
                squares[h] += weight * (value * value + joint.spread(member));
            }
        };
        int dropped = createTrimming(model).countDropped(points.length, model.crowdedness() / model.size(), settings);
        LikelihoodTrimming.forEachKept(points.length, dropped, n -> search.inferPosterior(points[n]), n -> {
            search.forEachState(accumulator);
            joint.endPoint();
            logLikelihood[0] += search.getLogLikelihood();
        });
        return new Statistics<>(joint.sums(), counts, values, squares, points.length - dropped, logLikelihood[0]);
    }

    @Override
    public Statistics<S> merge(Statistics<S> earlier, Statistics<S> later) {
        return new Statistics<>(
                rule.merge(earlier.sums(), later.sums()),
                addInPlace(earlier.counts(), later.counts()),
                addInPlace(earlier.values(), later.values()),
                addInPlace(earlier.squares(), later.squares()),
                earlier.points() + later.points(),
                earlier.logLikelihood() + later.logLikelihood());
    }

    private static double[] addInPlace(double[] earlier, double[] later) {
        Regression.addScaled(earlier, later, 1);
        return earlier;
    }

    /** Returns the mean log likelihood of the points that were not trimmed. */
    @Override
    public double freeEnergy(Statistics<S> statistics) {
        return statistics.logLikelihood() / statistics.points();
    }

    @Override
    public CausesModel update(CausesModel old, Statistics<S> statistics, IterationSettings settings, Runner runner) {
        CausesModel fitted = rule.update(old, statistics.sums());
        double retainedActivity =
                clampProbability(Arrays.stream(statistics.counts()).sum() / statistics.points() / old.size());
        double correction =
                createTrimming(old).estimateActivity(old.crowdedness() / old.size(), retainedActivity, settings)
                        / retainedActivity;
        Cause[] causes = new Cause[old.size()];
        Arrays.setAll(causes, h -> {
            Cause cause = fitted.causes()[h];
            double count = statistics.counts()[h];
            double prior = clampProbability(correction * count / statistics.points());
            return cause.variance() == 0 || count < MIN_SLAB_COUNT
                    ? new Cause(cause.element(), prior, cause.mean(), cause.variance())
                    : normaliseSlab(
                            cause.element(),
                            prior,
                            statistics.values()[h] / count,
                            statistics.squares()[h] / count);
        });
        return fitted.with(causes);
    }

    /**
     * Resolves the scale ambiguity of element and slab, so that the slab has a positive mean and a mean square of 1.
     */
    private static Cause normaliseSlab(float[] element, double prior, double mean, double meanSquare) {
        double scale = Math.copySign(Math.sqrt(meanSquare), mean);
        float[] scaled = new float[element.length];
        for (int d = 0; d < scaled.length; d++) {
            scaled[d] = (float) (scale * element[d]);
        }
        return new Cause(scaled, prior, mean / scale, Math.max(MIN_VARIANCE, 1 - mean * mean / meanSquare));
    }

    private static double clampProbability(double probability) {
        return Math.clamp(probability, MIN_PROBABILITY, 1 - MIN_PROBABILITY);
    }

    private LikelihoodTrimming createTrimming(CausesModel model) {
        return new LikelihoodTrimming(model.size(), truncation.maxActive());
    }
}
