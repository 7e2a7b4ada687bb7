package org.spikesort.models.mca;

import java.util.Arrays;
import org.spikesort.compute.mca.MaxAbsScorer;
import org.spikesort.compute.mca.MaxAbsTopTwo;
import org.spikesort.models.causes.BestFirstSearch;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.causes.Joint;
import org.spikesort.models.causes.RatioStatistics;
import org.spikesort.models.sparse.DataMatrices;

/**
 * MCA's joint. Given the winner (the cause of largest magnitude) in each dimension, the active elements do not overlap,
 * so their values have independent Gaussian posteriors. That is exact for binary causes. With slabs the winners depend
 * on the values, so a visit alternates between the two, and integrates with the last winners fixed. Where the top two
 * values have opposite signs, an error in either could select the wrong winner, which a further cause would then mask.
 * In such a dimension the observed value also decides the winner.
 */
final class MaxJoint implements Joint<Mca.Sums> {
    private static final int MAX_SLAB_ROUNDS = 3;

    /** The rounds end when no value changes by more than this fraction of its posterior standard deviation. */
    private static final double CONVERGENCE_TOLERANCE_STD = 0.5;

    /**
     * A dimension is ambiguous if its runner-up has the opposite sign and over this fraction of the winner's magnitude.
     */
    private static final float MIN_RUNNER_UP_FRACTION = 0.1f;

    /**
     * The observed value affects the winner only if its log likelihood ratio between the two reaches this magnitude.
     */
    private static final double MIN_LOG_LIKELIHOOD_RATIO = 2;

    /** An ordering of two values whose negative log probability reaches this is treated as impossible. */
    private static final double MAX_SWAP_PENALTY = 7;

    private final Cause[] causes;
    private final boolean slab;
    private final double sigma;
    private final double precision;
    private final MaxAbsScorer causeScorer;
    private final RatioStatistics winnerStatistics;
    private final int[] observedDimensions;
    private final MaxAbsTopTwo topTwo;
    private final double[] scores = new double[BestFirstSearch.MAX_MEMBERS];
    private final double[] energies = new double[BestFirstSearch.MAX_MEMBERS];
    private final double[] displacedErrors = new double[BestFirstSearch.MAX_MEMBERS];
    private final double[] squares = new double[BestFirstSearch.MAX_MEMBERS];
    private final double[] valueVariances = new double[BestFirstSearch.MAX_MEMBERS];
    private final float[] values = new float[BestFirstSearch.MAX_MEMBERS];
    private final boolean[] activated;
    private MaxAbsScorer memberScorer = new MaxAbsScorer(0, 0);
    private int[] members = new int[0];
    private float[] point = new float[0];
    private int observedCount;
    private long state;
    private long totalObservedCount;
    private double energy;

    MaxJoint(CausesModel model, boolean slab) {
        this.slab = slab;
        causes = model.causes();
        sigma = model.sigma();
        precision = 1 / (sigma * sigma);
        int length = model.pointLength();
        causeScorer = new MaxAbsScorer(causes.length, length);
        for (int h = 0; h < causes.length; h++) {
            causeScorer.setElement(h, causes[h].element());
        }
        winnerStatistics = new RatioStatistics(causes.length, length);
        observedDimensions = new int[length];
        topTwo = new MaxAbsTopTwo(length);
        activated = new boolean[causes.length];
    }

    @Override
    public double see(float[] data) {
        point = data;
        observedCount = DataMatrices.listObservedIndices(point, observedDimensions);
        topTwo.clear();
        Arrays.fill(activated, false);
        Arrays.fill(causeScorer.getScales(), 1);
        return DataMatrices.computeNoiseLogDensity(DataMatrices.computeEnergy(point), observedCount, sigma);
    }

    /** Also rescales each inactive element to its posterior mean on the dimensions that it wins, for the next call. */
    @Override
    public void gains(double[] gains) {
        causeScorer.computeSums(point, topTwo.getLargest(), observedDimensions, observedCount);
        for (int h = 0; h < gains.length; h++) {
            gains[h] = computeGain(
                    causes[h], causeScorer.getScore(h), causeScorer.getEnergy(h), causeScorer.getExcessError(h));
            if (slab && !activated[h] && causeScorer.getEnergy(h) > 0) {
                causeScorer.getScales()[h] = (float) causes[h].computePosteriorMean(
                        precision * causeScorer.getScore(h), precision * causeScorer.getEnergy(h));
            }
        }
    }

    private double computeGain(Cause cause, double score, double square, double error) {
        return cause.computeGain(precision * score, precision * square) + precision * error / 2;
    }

    @Override
    public void activate(int cause) {
        activated[cause] = true;
        topTwo.addElement(cause, causes[cause].element(), causeScorer.getScales()[cause]);
    }

    @Override
    public void restrict(int[] selectedMembers) {
        if (members.length != selectedMembers.length) {
            memberScorer = new MaxAbsScorer(selectedMembers.length, observedDimensions.length);
        }
        members = selectedMembers;
        for (int i = 0; i < members.length; i++) {
            memberScorer.setElement(i, causes[members[i]].element());
            memberScorer.getScales()[i] = causeScorer.getScales()[members[i]];
        }
    }

    @Override
    public double visit(long target) {
        state = target;
        System.arraycopy(memberScorer.getScales(), 0, values, 0, members.length);
        for (int i = 0; slab && i < members.length; i++) {
            valueVariances[i] = causes[members[i]].variance();
        }
        double orderPenalty = 0;
        boolean converged = false;
        for (int round = 0; round < MAX_SLAB_ROUNDS && !converged; round++) {
            orderPenalty = findWinners();
            converged = round > 0 || orderPenalty == 0;
            for (long rest = slab ? state : 0; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                float value =
                        (float) causes[members[i]].computePosteriorMean(precision * scores[i], precision * energies[i]);
                converged &= Long.bitCount(state) == 1
                        || (value - values[i]) * (value - values[i])
                                < CONVERGENCE_TOLERANCE_STD * CONVERGENCE_TOLERANCE_STD * spread(i);
                values[i] = value;
                valueVariances[i] = spread(i);
            }
        }
        double gain = -orderPenalty;
        for (long rest = state; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            gain += computeGain(causes[members[i]], scores[i], energies[i], 0);
        }
        return gain;
    }

    /** Assigns each dimension's winner, and returns the negative log probability of the orderings that this implies. */
    private double findWinners() {
        topTwo.clear();
        for (long rest = state; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            topTwo.addElement(i, causes[members[i]].element(), values[i]);
            scores[i] = 0;
            energies[i] = 0;
            displacedErrors[i] = 0;
        }
        double orderPenalty = 0;
        for (int k = 0; k < observedCount; k++) {
            int d = observedDimensions[k];
            if (isAmbiguous(d)) {
                orderPenalty += resolveWinner(d);
            }
            int i = topTwo.getArgmax(d);
            if (i != MaxAbsTopTwo.NO_ELEMENT) {
                double value = causes[members[i]].element()[d];
                scores[i] += value * point[d];
                energies[i] += value * value;
                displacedErrors[i] += topTwo.getSecondLargest(d) * (topTwo.getSecondLargest(d) - 2.0 * point[d]);
            }
        }
        return orderPenalty;
    }

    private boolean isAmbiguous(int dimension) {
        float first = topTwo.getLargest()[dimension];
        return slab && first * topTwo.getSecondLargest(dimension) < -MIN_RUNNER_UP_FRACTION * first * first;
    }

    /**
     * Swaps the top two in {@code dimension} if that is more probable; returns the ordering's negative log probability.
     */
    private double resolveWinner(int dimension) {
        float first = topTwo.getLargest()[dimension];
        float second = topTwo.getSecondLargest(dimension);
        double logLikelihoodRatio = precision * (second - first) * (point[dimension] - (first + second) / 2);
        if (Math.abs(logLikelihoodRatio) < MIN_LOG_LIKELIHOOD_RATIO) {
            return 0;
        }
        double swapPenalty = computeSwapPenalty(dimension);
        if (swapPenalty < logLikelihoodRatio) {
            topTwo.swapTopTwo(dimension, findRunnerUp(dimension));
            return swapPenalty;
        }
        return swapPenalty < MAX_SWAP_PENALTY ? -Cause.approximateLog(1 - StrictMath.exp(-swapPenalty)) : 0;
    }

    /**
     * Approximates, as a normal tail, the negative log probability that the runner-up truly has the larger magnitude.
     */
    private double computeSwapPenalty(int dimension) {
        double zScore = Math.abs(topTwo.getLargest()[dimension] + topTwo.getSecondLargest(dimension))
                / Math.sqrt(computeVariance(topTwo.getArgmax(dimension), dimension)
                        + computeVariance(findRunnerUp(dimension), dimension));
        return 0.69 + zScore * (0.55 + zScore / 2);
    }

    /** Returns the active member that has the second-largest magnitude in {@code dimension}. */
    private int findRunnerUp(int dimension) {
        long rest = state;
        int i;
        do {
            i = Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
        } while (values[i] * causes[members[i]].element()[dimension] != topTwo.getSecondLargest(dimension));
        return i;
    }

    /** Returns the variance of {@code member}'s contribution to {@code dimension}. */
    private double computeVariance(int member, int dimension) {
        double weight = causes[members[member]].element()[dimension];
        return weight * weight * valueVariances[member];
    }

    @Override
    public void flips(double[] changes) {
        memberScorer.computeSums(point, topTwo.getLargest(), observedDimensions, observedCount);
        for (int i = 0; i < changes.length; i++) {
            Cause cause = causes[members[i]];
            changes[i] = (state >>> i & 1) == 0
                    ? computeGain(
                            cause, memberScorer.getScore(i), memberScorer.getEnergy(i), memberScorer.getExcessError(i))
                    : -computeGain(cause, scores[i], energies[i], displacedErrors[i]);
        }
    }

    @Override
    public double value(int member) {
        return values[member];
    }

    @Override
    public double spread(int member) {
        return causes[members[member]].computePosteriorVariance(precision * energies[member]);
    }

    @Override
    public void addMean(float weight, float[] out) {
        for (int d = 0; d < out.length; d++) {
            int i = topTwo.getArgmax(d);
            if (i != MaxAbsTopTwo.NO_ELEMENT) {
                out[d] += weight * values[i] * causes[members[i]].element()[d];
            }
        }
    }

    @Override
    public void tally(double weight) {
        for (long rest = state; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            squares[i] = weight * (value(i) * value(i) + spread(i));
        }
        for (int k = 0; k < observedCount; k++) {
            int d = observedDimensions[k];
            int i = topTwo.getArgmax(d);
            if (i != MaxAbsTopTwo.NO_ELEMENT) {
                winnerStatistics.numerators()[members[i]][d] += weight * values[i] * point[d];
                winnerStatistics.denominators()[members[i]][d] += squares[i];
            }
        }
    }

    @Override
    public void endPoint() {
        totalObservedCount += observedCount;
        energy += DataMatrices.computeEnergy(point);
    }

    @Override
    public Mca.Sums sums() {
        return new Mca.Sums(winnerStatistics, totalObservedCount, energy);
    }
}
