package org.spikesort.models.em;

import java.util.Arrays;

/** A reusable list of states with their weights: the truncated posterior (q) of one data point. */
public final class Posterior {
    private int stateCount;
    private int bestState;
    private int[] starts = new int[65];
    private int[] atoms = new int[256];
    private int[] levels = new int[256];
    private double[] logJoints = new double[64];
    private double[] weights = new double[64];

    /** Removes all states. */
    public void clear() {
        stateCount = 0;
        bestState = 0;
    }

    /**
     * Adds a state and returns its index.
     *
     * @param logJoint the log joint probability of the state and the data, relative to the silent state
     */
    public int add(int[] stateAtoms, int[] stateLevels, int size, double logJoint) {
        if (stateCount == logJoints.length) {
            starts = Arrays.copyOf(starts, 2 * stateCount + 1);
            logJoints = Arrays.copyOf(logJoints, 2 * stateCount);
            weights = new double[2 * stateCount];
        }
        int start = starts[stateCount];
        if (start + size > atoms.length) {
            atoms = Arrays.copyOf(atoms, 2 * (start + size));
            levels = Arrays.copyOf(levels, atoms.length);
        }
        for (int i = 0; i < size; i++) {
            atoms[start + i] = stateAtoms[i];
            levels[start + i] = stateLevels[i];
        }
        starts[stateCount + 1] = start + size;
        logJoints[stateCount] = logJoint;
        bestState = logJoint > logJoints[bestState] ? stateCount : bestState;
        return stateCount++;
    }

    /**
     * Sets the weights to the normalised posterior raised to {@code 1 / (1 + temperature)}, and returns the log of the
     * sum of the joint probabilities raised to that power.
     */
    public double normalise(double temperature) {
        double power = 1 / (1 + temperature);
        double sum = 0;
        for (int s = 0; s < stateCount; s++) {
            weights[s] = StrictMath.exp(power * (logJoints[s] - logJoints[bestState]));
            sum += weights[s];
        }
        for (int s = 0; s < stateCount; s++) {
            weights[s] /= sum;
        }
        return power * logJoints[bestState] + StrictMath.log(sum);
    }

    /** The number of states. */
    public int getStateCount() {
        return stateCount;
    }

    /** Returns the index of the most probable state. */
    public int getBestState() {
        return bestState;
    }

    /** The number of active elements in a state. */
    public int getActiveCount(int state) {
        return starts[state + 1] - starts[state];
    }

    /** Returns the active atom at index {@code member} of {@code state}. */
    public int getAtom(int state, int member) {
        return atoms[starts[state] + member];
    }

    /** Returns the level of the atom at index {@code member} of {@code state}. */
    public int getLevel(int state, int member) {
        return levels[starts[state] + member];
    }

    /** Returns the log joint that was passed to {@link #add} for {@code state}. */
    public double getLogJoint(int state) {
        return logJoints[state];
    }

    /** Returns the probability of {@code state}. It is valid only after {@link #normalise}. */
    public double getWeight(int state) {
        return weights[state];
    }
}
