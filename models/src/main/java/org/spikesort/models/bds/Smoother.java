package org.spikesort.models.bds;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.models.bds.EpCorrection.SmoothedBranch;
import org.spikesort.models.bds.FilterStep.KeptHistory;
import org.spikesort.models.bds.SmallMatrixOps.Inverse;

/** Filters a sequence forwards and smooths it backwards, over a set of {@link Histories}. Instances are thread-safe. */
final class Smoother {
    /**
     * Only one block of filter steps is stored, with a checkpoint for each other block. The backward pass recomputes
     * those.
     */
    private static final int MIN_BLOCK_STEPS = 1024;

    private static final double MIN_WEIGHT = 1e-13;

    /** Receives the results, from the last time step to the first. */
    interface Listener {
        /**
         * Receives one branch of step {@code t} with switch {@code k}, and its probability given the whole sequence.
         */
        void onTransition(int t, int k, double weight, Kalman.Smoothed from, Gaussian to);

        void onState(int t, FilterStep filtered, Gaussian smoothed);
    }

    private final Bds system;
    private final Histories histories;
    private final Kalman kalman;

    Smoother(Bds system, Histories histories) {
        this.system = system;
        this.histories = histories;
        kalman = new Kalman(system);
    }

    /** Filters and smooths {@code sequence}, and returns its log likelihood. */
    double smoothSequence(double[][] sequence, Listener listener) {
        int length = Math.max(MIN_BLOCK_STEPS, (int) Math.sqrt(sequence.length));
        List<FilterStep> checkpoints = new ArrayList<>(List.of(FilterStep.filterFirst(system, kalman, sequence[0])));
        List<FilterStep> block = filterBlock(checkpoints.get(0), sequence, 0, length);
        while (checkpoints.size() * length < sequence.length - 1) {
            checkpoints.add(block.get(length));
            block = filterBlock(block.get(length), sequence, (checkpoints.size() - 1) * length, length);
        }
        List<KeptHistory> last = block.getLast().kept();
        MomentMatcher[] smoothed = createMatchers(last.size());
        double kept = last.stream().mapToDouble(KeptHistory::weight).sum();
        for (int i = 0; i < smoothed.length; i++) {
            smoothed[i].add(last.get(i).weight() / kept, last.get(i).state());
        }
        double logLikelihood = checkpoints.get(0).logLikelihood();
        for (int b = checkpoints.size() - 1; b >= 0; b--) {
            block = b == checkpoints.size() - 1 ? block : filterBlock(checkpoints.get(b), sequence, b * length, length);
            for (int i = block.size() - 1; i > 0; i--) {
                logLikelihood += block.get(i).logLikelihood();
                smoothed = smoothStep(b * length + i, block.get(i), smoothed, block.get(i - 1), listener);
            }
        }
        if (!Double.isFinite(logLikelihood)) {
            throw SmallMatrixOps.createDivergenceException();
        }
        listener.onState(0, checkpoints.get(0), smoothed[0].matchMoments());
        return logLikelihood;
    }

    /** Returns {@code start}, the filter step at index {@code from}, followed by up to {@code length} further steps. */
    private List<FilterStep> filterBlock(FilterStep start, double[][] sequence, int from, int length) {
        List<FilterStep> filterSteps = new ArrayList<>(List.of(start));
        for (int t = from + 1; t < sequence.length && t <= from + length; t++) {
            filterSteps.add(filterSteps.getLast().filterNext(system, kalman, histories, sequence[t]));
        }
        return filterSteps;
    }

    /** Computes the smoothed states of the kept histories at step {@code t - 1} from those at step {@code t}. */
    private MomentMatcher[] smoothStep(
            int t, FilterStep filterStep, MomentMatcher[] smoothed, FilterStep previousStep, Listener listener) {
        int parents = previousStep.kept().size();
        MomentMatcher[] earlier = createMatchers(parents);
        MomentMatcher marginal = new MomentMatcher();
        double[][] precisions = new double[parents][];
        for (int n = 0; n < smoothed.length; n++) {
            if (smoothed[n].getTotalWeight() < MIN_WEIGHT) {
                continue;
            }
            int first = filterStep.kept().get(n).group().first();
            SmoothedBranch[] branches =
                    correctBranches(filterStep, filterStep.kept().get(n), smoothed[n].matchMoments());
            double[] weights =
                    EpCorrection.distributeWeight(smoothed[n].getTotalWeight(), branches, filterStep.weights(), first);
            for (int i = 0; i < branches.length; i++) {
                int parent = (first + i) % parents;
                int k = (first + i) / parents;
                if (weights[i] >= MIN_WEIGHT) {
                    Gaussian filtered = previousStep.kept().get(parent).state();
                    if (precisions[parent] == null) {
                        precisions[parent] = invertCovariance(filtered).matrix();
                    }
                    Kalman.Smoothed from = kalman.smooth(filtered, precisions[parent], k, branches[i].state());
                    earlier[parent].add(weights[i], from.state());
                    marginal.add(weights[i], branches[i].state());
                    listener.onTransition(t, k, weights[i], from, branches[i].state());
                }
            }
        }
        if (!(marginal.getTotalWeight() > 0)) {
            throw SmallMatrixOps.createDivergenceException();
        }
        listener.onState(t, filterStep, marginal.matchMoments());
        return earlier;
    }

    private SmoothedBranch[] correctBranches(FilterStep filterStep, KeptHistory kept, Gaussian smoothed) {
        SmoothedBranch[] branches =
                new SmoothedBranch[kept.group().end() - kept.group().first()];
        if (branches.length == 1) {
            branches[0] = new SmoothedBranch(smoothed, 0);
        } else {
            EpCorrection correction = new EpCorrection(kept.state(), invertCovariance(kept.state()), smoothed);
            Arrays.setAll(
                    branches,
                    i -> correction.correctBranch(
                            filterStep.branches()[kept.group().first() + i]));
        }
        return branches;
    }

    private Inverse invertCovariance(Gaussian state) {
        return SmallMatrixOps.invert(state.covariance(), system.getStateDimension());
    }

    private static MomentMatcher[] createMatchers(int count) {
        MomentMatcher[] mixtures = new MomentMatcher[count];
        Arrays.setAll(mixtures, i -> new MomentMatcher());
        return mixtures;
    }
}
