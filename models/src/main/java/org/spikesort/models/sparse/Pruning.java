package org.spikesort.models.sparse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.models.em.Truncation;

/**
 * Greedily removes a model's surplus elements, each time the one with the lowest removal cost in log likelihood. The
 * cost comes from re-inferring the element's points without it, so it is low for an element that is a sum of others.
 */
final class Pruning<P extends SparseModel> {
    /** A point is re-inferred without an element if the element's posterior probability in it exceeds this. */
    private static final double MIN_ACTIVE_PROBABILITY = 0.1;

    /** An element's index in the initial model, and its most recently computed removal cost. */
    private record RemovalCost(int initialIndex, double loss) {}

    /**
     * The cached posterior of a point.
     *
     * @param probabilities indexed by element of the initial model
     * @param evidence the log likelihood, minus the log prior of the silent state
     */
    private record CachedPosterior(float[] probabilities, double evidence) {}

    private final Family<P> family;
    private final Truncation states;
    private final float[][] points;
    private final CachedPosterior[] posteriors;
    private final List<Integer> kept;
    private final int initialSize;
    private P model;

    Pruning(Family<P> family, P model, Truncation states, float[][] points) {
        this.family = family;
        this.model = model;
        this.states = states;
        this.points = points;
        initialSize = model.size();
        kept = new ArrayList<>(IntStream.range(0, initialSize).boxed().toList());
        posteriors = new CachedPosterior[points.length];
    }

    /** Returns the model pruned to H elements. */
    P prune() {
        if (model.size() == family.elements()) {
            return model;
        }
        updatePosteriors(IntStream.range(0, points.length).toArray());
        List<RemovalCost> costs =
                new ArrayList<>(kept.stream().map(this::computeRemovalCost).toList());
        Comparator<RemovalCost> byLoss = Comparator.comparingDouble(RemovalCost::loss);
        while (model.size() > family.elements()) {
            // // Costs grow as other elements are removed, so only the minimum has to be recomputed.
            costs.sort(byLoss);
            RemovalCost cheapest = computeRemovalCost(costs.remove(0).initialIndex());
            if (cheapest.loss() > costs.get(0).loss()) {
                costs.add(cheapest);
                continue;
            }
            model = family.without(model, kept.indexOf(cheapest.initialIndex()));
            kept.remove(Integer.valueOf(cheapest.initialIndex()));
            updatePosteriors(findActivePoints(cheapest.initialIndex()));
        }
        return model;
    }

    /** Returns whether an element with an initial index of H or more was kept. */
    boolean hasKeptSurplus() {
        return kept.getLast() >= family.elements();
    }

    private RemovalCost computeRemovalCost(int initialIndex) {
        int element = kept.indexOf(initialIndex);
        P reduced = family.without(model, element);
        SparseEncoder encoder = reduced.coder(states);
        double silentLogPrior = computeSilentLogPrior(reduced);
        double loss = points.length * StrictMath.log(1 - model.activity(element));
        for (int n = 0; n < points.length; n++) {
            float probability = posteriors[n].probabilities()[initialIndex];
            if (probability > MIN_ACTIVE_PROBABILITY) {
                loss += posteriors[n].evidence() - (encoder.encode(points[n]).logLikelihood() - silentLogPrior);
            } else {
                loss += probability;
            }
        }
        return new RemovalCost(initialIndex, loss);
    }

    private int[] findActivePoints(int initialIndex) {
        return IntStream.range(0, points.length)
                .filter(n -> posteriors[n].probabilities()[initialIndex] > MIN_ACTIVE_PROBABILITY)
                .toArray();
    }

    private void updatePosteriors(int[] pointIndices) {
        SparseEncoder encoder = model.coder(states);
        double silentLogPrior = computeSilentLogPrior(model);
        for (int n : pointIndices) {
            PosteriorSummary summary = encoder.encode(points[n]);
            float[] probabilities = new float[initialSize];
            for (int h = 0; h < kept.size(); h++) {
                probabilities[kept.get(h)] = summary.probabilities()[h];
            }
            posteriors[n] = new CachedPosterior(probabilities, summary.logLikelihood() - silentLogPrior);
        }
    }

    private static double computeSilentLogPrior(SparseModel model) {
        return IntStream.range(0, model.size())
                .mapToDouble(h -> StrictMath.log(1 - model.activity(h)))
                .sum();
    }
}
