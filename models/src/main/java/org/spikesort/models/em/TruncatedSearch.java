package org.spikesort.models.em;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Depth-first branch-and-bound search over the states of a {@link Truncation}. A branch is pruned if its last atom
 * lowered the log joint by more than the margin, or if it would remain more than the margin below the best state even
 * if each further element added its current gain. Both bounds are exact unless atoms cancel each other. To allow for
 * cancellation, a branch is credited with a fraction of its last atom's energy, or of the best state's log joint if
 * that is smaller.
 */
final class TruncatedSearch implements StateSearch {
    private static final double CANCELLATION_FRACTION = 0.35;

    /**
     * Relative tolerance on the threshold, which may be derived from a float and must not exclude the state that set
     * it.
     */
    private static final double ROUNDING_TOLERANCE = 1e-6;

    private final Truncation truncation;
    private StatePath path = new StatePath(1);
    private @Nullable Preselection preselection;
    private @Nullable SelectionFunction selectionFunction;
    private int[] atoms = new int[1];
    private int[] levels = new int[1];
    private double[] largestGains = new double[0];

    /**
     * Each element's child index in the greedy state, or -1. These children are always expanded, so the search visits
     * that state.
     */
    private int[] greedy = new int[0];

    /** Per depth: each child's log joint, the maximum per element, and a bound on the gain from later elements. */
    private double[][] childJoints = new double[0][];

    private double[][] bestChildren = new double[0][];
    private double[][] gainBounds = new double[0][];

    /** The minimum log joint of a state that is kept. */
    private double pruningThreshold;

    private double bestJoint;

    TruncatedSearch(Truncation truncation) {
        this.truncation = truncation;
    }

    @Override
    public void search(Candidates candidates, Posterior posterior) {
        Preselection selected = allocateBuffers(candidates);
        if (selectionFunction == null || !selectionFunction.hasDimensionsFor(candidates)) {
            selectionFunction = new SelectionFunction(candidates, truncation);
        }
        bestJoint = 0;
        pruningThreshold = -truncation.margin();
        updateThreshold(selectionFunction.rankElements(candidates));
        posterior.clear();
        posterior.add(atoms, levels, 0, 0);
        if (truncation.maxActive() > 1) {
            selected.selectAtoms(candidates, selectionFunction);
            descendGreedily(selected);
            path.reset(selected);
            searchSubtree(selected, 0, posterior);
        }
        addSingleAtomStates(candidates, selectionFunction.singleLogJoints, posterior);
    }

    private Preselection allocateBuffers(Candidates candidates) {
        if (preselection == null || !preselection.hasDimensionsFor(candidates, truncation)) {
            preselection = new Preselection(candidates, truncation);
            int elements = preselection.elements();
            int depth = Math.min(truncation.maxActive(), elements);
            path = new StatePath(depth);
            atoms = new int[depth];
            levels = new int[depth];
            largestGains = new double[depth];
            greedy = new int[elements];
            childJoints = new double[depth][elements * preselection.shifts() * preselection.levels()];
            bestChildren = new double[depth][elements];
            gainBounds = new double[depth][elements];
        }
        return preselection;
    }

    private static int findMaxIndex(double[] values, int from, int to) {
        int best = from;
        for (int i = from + 1; i < to; i++) {
            best = values[i] > values[best] ? i : best;
        }
        return best;
    }

    private void addSingleAtomStates(Candidates candidates, float[] singleLogJoints, Posterior posterior) {
        path.reset(candidates);
        float minLogJoint = (float) (pruningThreshold - ROUNDING_TOLERANCE * Math.abs(pruningThreshold));
        for (int atom = 0; atom < singleLogJoints.length; atom++) {
            if (singleLogJoints[atom] >= minLogJoint) {
                for (int level = 0; level < candidates.levels(); level++) {
                    double joint = path.computeLogJointWith(candidates, atom, level);
                    if (joint >= minLogJoint) {
                        path.addChildTo(atom, level, joint, posterior);
                    }
                }
            }
        }
    }

    /** Finds one good state greedily, to raise the pruning threshold before the tree search starts. */
    private void descendGreedily(Preselection selected) {
        path.reset(selected);
        Arrays.fill(greedy, -1);
        double[] joints = childJoints[0];
        int width = selected.shifts() * selected.levels();
        while (path.getActiveCount() < atoms.length) {
            selected.computeChildLogJoints(path, 0, joints, bestChildren[0]);
            for (int member = 0; member < path.getActiveCount(); member++) {
                int first = path.getAtom(member) / selected.shifts() * width;
                Arrays.fill(joints, first, first + width, Double.NEGATIVE_INFINITY);
            }
            int best = findMaxIndex(joints, 0, joints.length);
            if (!(joints[best] > path.getLogJoint())) {
                return;
            }
            updateThreshold(joints[best]);
            greedy[best / width] = best;
            path.push(selected, best / selected.levels(), best % selected.levels());
        }
    }

    /** Adds the states of two or more atoms that extend the path by elements from {@code firstElement} on. */
    private void searchSubtree(Preselection selected, int firstElement, Posterior posterior) {
        int depth = path.getActiveCount();
        scoreChildren(selected, firstElement);
        for (int element = firstElement; element < selected.elements(); element++) {
            double expansionThreshold = Double.POSITIVE_INFINITY;
            if (depth + 1 < atoms.length && element + 1 < selected.elements()) {
                expansionThreshold = path.getLogJoint() - truncation.margin();
                expansionThreshold = depth == 0
                        ? expansionThreshold
                        : fastMax(expansionThreshold, pruningThreshold - gainBounds[depth][element]);
            }
            if (bestChildren[depth][element]
                            >= fastMin(pruningThreshold, expansionThreshold - CANCELLATION_FRACTION * bestJoint)
                    || greedy[element] >= 0) {
                visitElement(selected, element, expansionThreshold, posterior);
            }
        }
    }

    /**
     * Adds the children of {@code element}, and expands those whose log joint plus credit is at least
     * {@code expansionThreshold}.
     */
    private void visitElement(Preselection selected, int element, double expansionThreshold, Posterior posterior) {
        int depth = path.getActiveCount();
        double[] joints = childJoints[depth];
        int width = selected.shifts() * selected.levels();
        double minLogJoint = fastMin(pruningThreshold, expansionThreshold - CANCELLATION_FRACTION * bestJoint);
        for (int i = element * width; i < (element + 1) * width; i++) {
            boolean forced = i == greedy[element] && expansionThreshold < Double.POSITIVE_INFINITY;
            if (joints[i] >= minLogJoint || forced) {
                int atom = i / selected.levels();
                atoms[depth] = selected.toFullAtomIndex(atom);
                levels[depth] = i % selected.levels();
                if (depth > 0 && joints[i] >= pruningThreshold) {
                    posterior.add(atoms, levels, depth + 1, joints[i]);
                }
                float value = selected.value(element, levels[depth]);
                double credit = CANCELLATION_FRACTION * fastMin(bestJoint, value * value * selected.energies()[atom]);
                if (joints[i] + credit >= expansionThreshold || forced) {
                    path.push(selected, atom, levels[depth]);
                    searchSubtree(selected, element + 1, posterior);
                    path.pop();
                }
            }
        }
    }

    /**
     * Computes the child log joints and gain bounds at the current depth. A bound is the sum of the largest gains of as
     * many later elements as gamma still allows, or the smallest loss if no gain is positive.
     */
    private void scoreChildren(Preselection selected, int firstElement) {
        int depth = path.getActiveCount();
        int remainingDepth = atoms.length - depth - 1;
        selected.computeChildLogJoints(path, firstElement, childJoints[depth], bestChildren[depth]);
        Arrays.fill(largestGains, 0);
        double positiveSum = 0;
        double maxGain = Double.NEGATIVE_INFINITY;
        for (int element = selected.elements() - 1; element >= firstElement; element--) {
            gainBounds[depth][element] = maxGain > 0 ? positiveSum : maxGain;
            double best = bestChildren[depth][element];
            updateThreshold(best);
            double gain = best - path.getLogJoint();
            maxGain = gain > maxGain ? gain : maxGain;
            for (int i = 0; i < remainingDepth && gain > 0; i++) {
                if (gain > largestGains[i]) {
                    double displaced = largestGains[i];
                    largestGains[i] = gain;
                    positiveSum += gain - displaced;
                    gain = displaced;
                }
            }
        }
    }

    /** Omits the NaN handling that makes {@code Math.max} several times slower. */
    private static double fastMax(double a, double b) {
        return a > b ? a : b;
    }

    private static double fastMin(double a, double b) {
        return a < b ? a : b;
    }

    private void updateThreshold(double joint) {
        if (joint > bestJoint) {
            bestJoint = joint;
            pruningThreshold = joint - truncation.margin();
        }
    }
}
