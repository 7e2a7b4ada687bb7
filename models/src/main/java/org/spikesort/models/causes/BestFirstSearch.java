package org.spikesort.models.causes;

import java.util.Arrays;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.PosteriorSummary;
import org.spikesort.models.sparse.SparseEncoder;

/**
 * Computes the truncated posterior of one point at a time. It activates causes greedily, and preselects those and their
 * closest competitors as the H' members. From the greedy state it then searches the members' states best-first, always
 * visiting the unvisited neighbour with the highest estimated log joint. With an infinite margin it visits every state
 * with at most gamma active causes.
 */
public final class BestFirstSearch implements SparseEncoder {
    /** A state is a {@code long} with one bit per member. */
    public static final int MAX_MEMBERS = Long.SIZE;

    /** The greedy state can be a local optimum, so this many states are visited regardless of the margin. */
    private static final int MIN_VISITS = 3;

    private static final int VISITS_PER_MEMBER = 3;
    private static final double MIN_WEIGHT = 1e-4;

    private final Joint<?> joint;
    private final double likelihoodExponent;
    private final double margin;
    private final int maxActive;
    private final int maxVisits;
    private final double logInactivePrior;
    private final double[] logOdds;
    private final double[] gains;

    /** Each cause's smallest deficit in gain to the selected cause, over the greedy steps. */
    private final double[] gainDeficits;

    final int[] members;
    private long[] states = new long[0];
    private double[] logJoints = new double[0];
    private double[] weights = new double[0];

    /**
     * For each visited state, the estimated log joint of each neighbour; negative infinity if visited or not allowed.
     */
    private double[][] neighbourLogJoints = new double[0][];

    private int[] bestNeighbours = new int[0];
    private int visitCount;
    private int bestVisit;
    private double logLikelihood;

    /** The likelihood is raised to {@code 1 / (1 + temperature)}. */
    BestFirstSearch(CausesModel model, Joint<?> joint, Truncation truncation, double temperature) {
        this.joint = joint;
        likelihoodExponent = 1 / (1 + temperature);
        margin = truncation.margin();
        members = new int[Math.min(Math.min(truncation.preselected(), model.size()), MAX_MEMBERS)];
        maxActive = Math.min(truncation.maxActive(), members.length);
        maxVisits = Double.isInfinite(margin) ? Integer.MAX_VALUE : MIN_VISITS + VISITS_PER_MEMBER * members.length;
        logOdds = new double[model.size()];
        Arrays.setAll(logOdds, h -> StrictMath.log(model.activity(h) / (1 - model.activity(h))));
        logInactivePrior = Arrays.stream(model.causes())
                .mapToDouble(cause -> StrictMath.log(1 - cause.prior()))
                .sum();
        gains = new double[model.size()];
        gainDeficits = new double[model.size()];
    }

    /** Computes the truncated posterior of {@code point}, and returns its log likelihood. */
    double inferPosterior(float[] point) {
        double inactiveLogLikelihood = joint.see(point);
        int active = preselectMembers();
        joint.restrict(members);
        searchStates(active == 0 ? 0 : -1L >>> (Long.SIZE - active));
        double sum = 0;
        for (int v = 0; v < visitCount; v++) {
            weights[v] = StrictMath.exp(logJoints[v] - logJoints[bestVisit]);
            sum += weights[v];
        }
        for (int v = 0; v < visitCount; v++) {
            weights[v] /= sum;
        }
        logLikelihood = inactiveLogLikelihood
                + (logInactivePrior + logJoints[bestVisit] + Cause.approximateLog(sum)) / likelihoodExponent;
        return logLikelihood;
    }

    /** Fills {@code members}, the greedy state's active causes first, and returns the number of active causes. */
    private int preselectMembers() {
        Arrays.fill(gainDeficits, Double.MAX_VALUE);
        int active = 0;
        while (active < maxActive) {
            joint.gains(gains);
            for (int i = 0; i < active; i++) {
                gains[members[i]] = Double.NEGATIVE_INFINITY;
            }
            int bestCause = -1;
            double maxGain = 0;
            for (int h = 0; h < gains.length; h++) {
                gains[h] = likelihoodExponent * gains[h] + logOdds[h];
                if (gains[h] > maxGain) {
                    maxGain = gains[h];
                    bestCause = h;
                }
            }
            for (int h = 0; h < gains.length; h++) {
                double deficit = maxGain - gains[h];
                gainDeficits[h] = deficit < gainDeficits[h] ? deficit : gainDeficits[h];
            }
            if (bestCause < 0) {
                break;
            }
            members[active++] = bestCause;
            joint.activate(bestCause);
        }
        for (int i = 0; i < active; i++) {
            gainDeficits[members[i]] = Double.POSITIVE_INFINITY;
        }
        for (int h = 0, count = active; h < gainDeficits.length && active < members.length; h++) {
            if (gainDeficits[h]
                    < (count < members.length ? Double.POSITIVE_INFINITY : gainDeficits[members[count - 1]])) {
                int index = count < members.length ? count++ : count - 1;
                for (; index > active && gainDeficits[h] < gainDeficits[members[index - 1]]; index--) {
                    members[index] = members[index - 1];
                }
                members[index] = h;
            }
        }
        return active;
    }

    private void searchStates(long start) {
        visitCount = 0;
        bestVisit = 0;
        visitState(start);
        while (visitCount < maxVisits) {
            int from = 0;
            for (int v = 1; v < visitCount; v++) {
                from = getBestNeighbourLogJoint(v) > getBestNeighbourLogJoint(from) ? v : from;
            }
            if (!(getBestNeighbourLogJoint(from)
                    > (visitCount < MIN_VISITS ? Double.NEGATIVE_INFINITY : logJoints[bestVisit] - margin))) {
                return;
            }
            visitState(states[from] ^ (1L << bestNeighbours[from]));
        }
    }

    private double getBestNeighbourLogJoint(int visit) {
        return neighbourLogJoints[visit][bestNeighbours[visit]];
    }

    private void visitState(long state) {
        if (visitCount == states.length) {
            growBuffers();
        }
        double logJoint = likelihoodExponent * joint.visit(state);
        for (long rest = state; rest != 0; rest &= rest - 1) {
            logJoint += logOdds[members[Long.numberOfTrailingZeros(rest)]];
        }
        double[] row = neighbourLogJoints[visitCount];
        joint.flips(row);
        double activationPenalty = Long.bitCount(state) < maxActive ? 0 : Double.NEGATIVE_INFINITY;
        for (int i = 0; i < row.length; i++) {
            double odds = logOdds[members[i]];
            row[i] = logJoint
                    + likelihoodExponent * row[i]
                    + ((state >>> i & 1) == 0 ? odds + activationPenalty : -odds);
        }
        for (int v = 0; v < visitCount; v++) {
            if (Long.bitCount(states[v] ^ state) == 1) {
                int member = Long.numberOfTrailingZeros(states[v] ^ state);
                row[member] = Double.NEGATIVE_INFINITY;
                neighbourLogJoints[v][member] = Double.NEGATIVE_INFINITY;
                bestNeighbours[v] = bestNeighbours[v] == member ? findArgmax(neighbourLogJoints[v]) : bestNeighbours[v];
            }
        }
        bestNeighbours[visitCount] = findArgmax(row);
        states[visitCount] = state;
        logJoints[visitCount] = logJoint;
        bestVisit = logJoint > logJoints[bestVisit] ? visitCount : bestVisit;
        visitCount++;
    }

    private void growBuffers() {
        int size = 2 * visitCount + MIN_VISITS;
        states = Arrays.copyOf(states, size);
        logJoints = Arrays.copyOf(logJoints, size);
        weights = new double[size];
        bestNeighbours = Arrays.copyOf(bestNeighbours, size);
        neighbourLogJoints = Arrays.copyOf(neighbourLogJoints, size);
        for (int v = visitCount; v < size; v++) {
            neighbourLogJoints[v] = new double[members.length];
        }
    }

    private static int findArgmax(double[] values) {
        int argmax = 0;
        for (int i = 1; i < values.length; i++) {
            argmax = values[i] > values[argmax] ? i : argmax;
        }
        return argmax;
    }

    /** Receives a state's bit mask and posterior probability, while the joint is in that state. */
    interface Visitor {
        void accept(long state, double weight);
    }

    /** Passes the last point's states to {@code visitor}, omitting those of negligible weight and renormalising. */
    void forEachState(Visitor visitor) {
        double minWeight = Double.isInfinite(margin) ? 0 : MIN_WEIGHT;
        double retainedMass = 0;
        for (int v = 0; v < visitCount; v++) {
            retainedMass += weights[v] >= minWeight ? weights[v] : 0;
        }
        for (int v = visitCount - 1; v >= 0; v--) {
            if (weights[v] >= minWeight) {
                joint.visit(states[v]);
                visitor.accept(states[v], weights[v] / retainedMass);
            }
        }
    }

    double getLogLikelihood() {
        return logLikelihood;
    }

    @Override
    public PosteriorSummary encode(float[] point) {
        int size = gains.length;
        PosteriorSummary posterior = new PosteriorSummary(
                new float[size], new float[size], new int[size], new float[point.length], inferPosterior(point));
        forEachState((state, weight) -> {
            joint.addMean((float) weight, posterior.reconstruction());
            for (long rest = state; rest != 0; rest &= rest - 1) {
                int member = Long.numberOfTrailingZeros(rest);
                int h = members[member];
                posterior.probabilities()[h] = Math.min(1, posterior.probabilities()[h] + (float) weight);
                posterior.values()[h] += (float) (weight * joint.value(member));
            }
        });
        return posterior;
    }
}
