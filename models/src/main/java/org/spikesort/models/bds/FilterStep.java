package org.spikesort.models.bds;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.util.FastMath;
import org.spikesort.models.bds.Kalman.Corrected;

/**
 * The filter at one time step. Branch {@code k * parents + p} extends history p of the previous step by switch k, and
 * the kept histories are groups of branches.
 *
 * @param weights each branch's probability, given the observations so far
 * @param logLikelihood the log likelihood of this step's observation, given the earlier ones
 */
record FilterStep(Corrected[] branches, double[] weights, List<KeptHistory> kept, double logLikelihood) {
    /** The floor of a branch weight, which prevents underflow to zero. */
    private static final double MIN_WEIGHT = 1e-200;

    /**
     * A kept history. {@code commonSuffixLength} counts the most recent switches that equal the preceding history's.
     */
    record KeptHistory(Histories.Group group, double weight, Gaussian state, int commonSuffixLength) {}

    static FilterStep filterFirst(Bds system, Kalman kalman, double[] observed) {
        Corrected corrected = kalman.correct(system.initial(), kalman.whiten(observed));
        return new FilterStep(
                new Corrected[] {corrected},
                new double[] {1},
                List.of(new KeptHistory(new Histories.Group(0, 1), 1, corrected.state(), 0)),
                corrected.logLikelihood());
    }

    FilterStep filterNext(Bds system, Kalman kalman, Histories histories, double[] observed) {
        double[] whitened = kalman.whiten(observed);
        int parents = kept.size();
        Corrected[] children = new Corrected[system.switches() * parents];
        int[] commonSuffixLengths = new int[children.length];
        double best = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < children.length; i++) {
            KeptHistory parent = kept.get(i % parents);
            children[i] = kalman.correct(kalman.predict(parent.state, i / parents), whitened);
            commonSuffixLengths[i] = i % parents == 0 ? 0 : parent.commonSuffixLength + 1;
            best = Math.max(best, children[i].logLikelihood());
        }
        double[] masses = new double[children.length];
        double total = 0;
        for (int i = 0; i < children.length; i++) {
            double priorWeight = kept.get(i % parents).weight * system.prior()[i / parents];
            masses[i] = priorWeight * FastMath.exp(children[i].logLikelihood() - best);
            total += masses[i];
        }
        if (!(total > 0)) {
            throw SmallMatrixOps.createDivergenceException();
        }
        double sum = total;
        Arrays.setAll(masses, i -> Math.max(MIN_WEIGHT, masses[i] / sum));
        List<KeptHistory> groups = new ArrayList<>();
        for (Histories.Group group : histories.selectGroups(masses, commonSuffixLengths)) {
            MomentMatcher mixture = collectBranches(children, masses, group.first(), group.end());
            groups.add(new KeptHistory(
                    group, mixture.getTotalWeight(), mixture.matchMoments(), commonSuffixLengths[group.first()]));
        }
        return new FilterStep(children, masses, groups, best + FastMath.log(total));
    }

    /** Returns the filtered state, moment-matched over all branches. */
    Gaussian computeMergedState() {
        return collectBranches(branches, weights, 0, branches.length).matchMoments();
    }

    private static MomentMatcher collectBranches(Corrected[] branches, double[] weights, int first, int end) {
        MomentMatcher mixture = new MomentMatcher();
        for (int i = first; i < end; i++) {
            mixture.add(weights[i], branches[i].state());
        }
        return mixture;
    }
}
