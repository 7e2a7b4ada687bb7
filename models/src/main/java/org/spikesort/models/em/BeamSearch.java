package org.spikesort.models.em;

import java.io.Serializable;
import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;

/**
 * Beam search for the states that hold most of the posterior mass, where the shifts are too many to enumerate. Each of
 * the best single atoms is expanded with a second atom. The best states are then refined, by adding one atom or
 * replacing one member, until none improves. Every atom is scored conditionally on the others, so overlapping atoms do
 * not mask each other. A state represents its whole mode: an element is added at its best shift only. Elements must
 * have one level, of positive value.
 */
public final class BeamSearch implements StateSearch {
    /**
     * The pruning thresholds of the search. Log joints are relative to the silent state.
     *
     * @param marginNats a child state this far below the best state is discarded as having negligible mass
     * @param maxRefinements the maximum number of states that are refined
     * @param seedFraction a single atom is expanded only if its log joint is at least this fraction of the best single
     *     atom's, minus {@code seedSlackNats}
     * @param seedSlackNats the constant term of that threshold
     * @param refinementSlackFraction in the first {@code width / 2} refinements, a state qualifies if it is below the
     *     best by at most this fraction of the best log joint, plus {@code refinementSlackNats}
     * @param refinementSlackNats the constant term of that threshold
     * @param childFraction a child outside {@code marginNats} is still kept if it improves on its parent and exceeds
     *     this fraction of the best log joint
     */
    public record Parameters(
            double marginNats,
            int maxRefinements,
            double seedFraction,
            double seedSlackNats,
            double refinementSlackFraction,
            double refinementSlackNats,
            double childFraction)
            implements Serializable {
        /** The tuned values. */
        public static final Parameters DEFAULT = new Parameters(7, 12, 0.3, 2, 0.03, 2, 0.9);

        public Parameters {
            requireInRange("marginNats", marginNats, 0, Double.POSITIVE_INFINITY);
            requireInRange("maxRefinements", maxRefinements, 0, Double.POSITIVE_INFINITY);
            requireInRange("seedFraction", seedFraction, 0, 1);
            requireInRange("seedSlackNats", seedSlackNats, 0, Double.POSITIVE_INFINITY);
            requireInRange("refinementSlackFraction", refinementSlackFraction, 0, 1);
            requireInRange("refinementSlackNats", refinementSlackNats, 0, Double.POSITIVE_INFINITY);
            requireInRange("childFraction", childFraction, 0, 1);
        }

        private static void requireInRange(String name, double value, double min, double max) {
            if (!(value >= min && value <= max)) {
                throw new IllegalArgumentException(name + " must be in [" + min + ", " + max + "], got " + value);
            }
        }
    }

    private final Parameters parameters;
    private final int width;
    private final int depth;
    private final StatePath path;
    private final int[] members;
    private float[] gains = new float[0];
    private long[] keys = new long[256];
    private boolean[] expanded = new boolean[256];
    private boolean[] refined = new boolean[256];

    /** Creates a search with {@link Parameters#DEFAULT}. */
    public BeamSearch(int width, int depth) {
        this(width, depth, Parameters.DEFAULT);
    }

    /**
     * Creates a search.
     *
     * @param width the beam width: the number of single atoms that are expanded. A width of 1 is a greedy search, which
     *     never replaces a member
     * @param depth the maximum number of active atoms in a state
     */
    public BeamSearch(int width, int depth, Parameters parameters) {
        if (width < 1) {
            throw new IllegalArgumentException("width must be at least 1, got " + width);
        }
        if (depth < 1) {
            throw new IllegalArgumentException("depth must be at least 1, got " + depth);
        }
        this.parameters = parameters;
        this.width = width;
        this.depth = depth;
        path = new StatePath(depth);
        members = new int[depth];
    }

    @Override
    public void search(Candidates candidates, Posterior posterior) {
        search(candidates, members, 0, posterior);
    }

    /**
     * Searches with the first {@code knownSize} atoms of {@code known}, which belong to distinct elements, as an
     * additional initial state.
     */
    public void search(Candidates candidates, int[] known, int knownSize, Posterior posterior) {
        int atoms = candidates.elements() * candidates.shifts();
        if (gains.length < atoms) {
            gains = new float[2 * atoms];
        }
        posterior.clear();
        path.reset(candidates);
        expandState(candidates, known, 0, posterior);
        int singleStateCount = posterior.getStateCount();
        double bestSingle = posterior.getLogJoint(posterior.getBestState());
        if (knownSize > 0) {
            expandState(candidates, known, Math.min(knownSize, depth), posterior);
        }
        // If a pair beats the best single atom, its larger member alone attains a large fraction of that log joint.
        double seedThreshold = parameters.seedFraction() * bestSingle - parameters.seedSlackNats();
        for (int seedCount = 0; seedCount < width; seedCount++) {
            int first = findBestOpenState(posterior, singleStateCount, expanded, seedThreshold);
            if (first < 0) {
                break;
            }
            expandWithoutMember(candidates, first, -1, posterior);
            expanded[first] = true;
        }
        for (int round = 0; round < parameters.maxRefinements(); round++) {
            double best = posterior.getLogJoint(posterior.getBestState());
            double slack = width == 1 || round >= width / 2
                    ? 0
                    : parameters.refinementSlackNats() + parameters.refinementSlackFraction() * best;
            int state = findBestOpenState(posterior, posterior.getStateCount(), refined, best - slack);
            if (state < 0) {
                break;
            }
            refined[state] = true;
            expandWithoutMember(candidates, state, -1, posterior);
            for (int member = posterior.getActiveCount(state) - 1; member >= 0 && width > 1; member--) {
                expandWithoutMember(candidates, state, member, posterior);
            }
        }
    }

    /**
     * Writes the jointly fitted values of the members of {@code state}, a state of the last search, to {@code values}.
     */
    public void fit(Candidates candidates, Posterior posterior, int state, float[] values) {
        movePathTo(candidates, members, copyMembers(posterior, state, -1));
        path.computeFittedValues(values);
    }

    private static int findBestOpenState(Posterior posterior, int states, boolean[] closed, double threshold) {
        int best = -1;
        double bestLogJoint = threshold;
        for (int state = 0; state < states; state++) {
            if (!closed[state] && posterior.getLogJoint(state) >= bestLogJoint) {
                best = state;
                bestLogJoint = posterior.getLogJoint(state);
            }
        }
        return best;
    }

    private int copyMembers(Posterior posterior, int state, int omittedMember) {
        int size = 0;
        for (int member = 0; member < posterior.getActiveCount(state); member++) {
            if (member != omittedMember) {
                members[size++] = posterior.getAtom(state, member);
            }
        }
        return size;
    }

    private void expandWithoutMember(Candidates candidates, int state, int omittedMember, Posterior posterior) {
        expandState(candidates, members, copyMembers(posterior, state, omittedMember), posterior);
    }

    /** Adds a state and its children above the threshold: one for each inactive element, at its best shift. */
    private void expandState(Candidates candidates, int[] atoms, int size, Posterior posterior) {
        long key = 0;
        for (int i = 0; i < size; i++) {
            key += hashAtom(atoms[i]);
        }
        int state = findState(key, posterior);
        if (state >= 0 && expanded[state]) {
            return;
        }
        movePathTo(candidates, atoms, size);
        state = state >= 0 ? state : registerState(path.addTo(posterior), key);
        expanded[state] = true;
        refined[state] |= size <= 1;
        for (int element = 0; element < candidates.elements() && size < depth; element++) {
            if (!isActive(element, candidates.shifts())) {
                addChild(candidates, element, key, posterior);
            }
        }
    }

    private void addChild(Candidates candidates, int element, long parentKey, Posterior posterior) {
        int shifts = candidates.shifts();
        float value = candidates.value(element, 0);
        float variance = candidates.variance(element, 0);
        float gain = Kernels.BEST.computeGains(
                path.getScores(), path.getEnergies(), element * shifts, shifts, value, variance, gains);
        double best = posterior.getLogJoint(posterior.getBestState());
        double threshold = path.getActiveCount() == 0
                ? -parameters.marginNats()
                : Math.min(
                        best - parameters.marginNats(),
                        Math.max(path.getLogJoint(), parameters.childFraction() * best));
        if (!(path.getLogJoint() + candidates.logOdds(element, 0) + gain > threshold)) {
            return;
        }
        int atom = element * shifts;
        while (gains[atom] != gain) {
            atom++;
        }
        long key = parentKey + hashAtom(atom);
        if (path.getScores()[atom] > 0 && findState(key, posterior) < 0) {
            registerState(path.addChildTo(atom, 0, path.computeLogJointWith(candidates, atom, 0), posterior), key);
        }
    }

    private boolean isActive(int element, int shifts) {
        for (int member = 0; member < path.getActiveCount(); member++) {
            int offset = path.getAtom(member) - element * shifts;
            if (offset >= 0 && offset < shifts) {
                return true;
            }
        }
        return false;
    }

    private void movePathTo(Candidates candidates, int[] atoms, int size) {
        int commonPrefixLength = 0;
        while (commonPrefixLength < size
                && commonPrefixLength < path.getActiveCount()
                && path.getAtom(commonPrefixLength) == atoms[commonPrefixLength]) {
            commonPrefixLength++;
        }
        while (path.getActiveCount() > commonPrefixLength) {
            path.pop();
        }
        for (int i = commonPrefixLength; i < size; i++) {
            path.push(candidates, atoms[i], 0);
        }
    }

    private int findState(long key, Posterior posterior) {
        int state = posterior.getStateCount() - 1;
        while (state >= 0 && keys[state] != key) {
            state--;
        }
        return state;
    }

    private int registerState(int state, long key) {
        if (state == keys.length) {
            keys = Arrays.copyOf(keys, 2 * state);
            expanded = Arrays.copyOf(expanded, 2 * state);
            refined = Arrays.copyOf(refined, 2 * state);
        }
        keys[state] = key;
        expanded[state] = false;
        refined[state] = false;
        return state;
    }

    /** Hashes an atom index. The key of a state is the sum over its atoms, so it is independent of their order. */
    private static long hashAtom(int atom) {
        long mixed = (atom + 1L) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 31)) * 0xBF58476D1CE4E5B9L;
        return mixed ^ (mixed >>> 29);
    }
}
