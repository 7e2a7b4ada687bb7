package org.spikesort.models.em;

import org.spikesort.compute.kernel.Kernels;

/**
 * A state built one atom at a time, with every atom's score and energy conditioned on it. Adding an atom costs one Gram
 * row, and the log joint of any child state then costs a few operations.
 */
public final class StatePath {
    private final int[] atoms;
    private final int[] levels;
    private final float[] values;
    private final float[] posteriorVariances;
    private final double[] logJoints;
    private final float[][] scores;
    private final float[][] energies;
    private final float[][] rows;
    private int size;

    /** Creates a path of at most {@code depth} atoms. */
    public StatePath(int depth) {
        atoms = new int[depth + 1];
        levels = new int[depth + 1];
        values = new float[depth];
        posteriorVariances = new float[depth];
        logJoints = new double[depth + 1];
        scores = new float[depth + 1][0];
        energies = new float[depth + 1][0];
        rows = new float[depth][0];
    }

    /** Resets the path to the silent state of a data point. */
    public void reset(Candidates candidates) {
        size = 0;
        scores[0] = candidates.scores();
        energies[0] = candidates.energies();
    }

    /** Activates {@code atom} at {@code level}. Its element must be inactive. */
    public void push(Candidates candidates, int atom, int level) {
        int count = candidates.elements() * candidates.shifts();
        if (rows[size].length < count) {
            rows[size] = new float[2 * count];
            scores[size + 1] = new float[2 * count];
            energies[size + 1] = new float[2 * count];
        }
        float[] row = rows[size];
        candidates.gramRow(atom, row);
        for (int i = 0; i < size; i++) {
            if (posteriorVariances[i] != 0) {
                Kernels.BEST.addScaled(row, 0, count, rows[i], 0, -posteriorVariances[i] * rows[i][atom]);
            }
        }
        int element = atom / candidates.shifts();
        float mean = candidates.value(element, level);
        float variance = candidates.variance(element, level);
        float energy = energies[size][atom];
        posteriorVariances[size] = variance / (1 + variance * energy);
        values[size] = mean + posteriorVariances[size] * (scores[size][atom] - mean * energy);
        logJoints[size + 1] = computeLogJointWith(candidates, atom, level);
        Kernels.BEST.conditionScores(
                scores[size],
                energies[size],
                row,
                values[size],
                posteriorVariances[size],
                scores[size + 1],
                energies[size + 1],
                count);
        atoms[size] = atom;
        levels[size++] = level;
    }

    /** Deactivates the most recently activated atom. */
    public void pop() {
        size--;
    }

    /** Returns the log joint of this state extended by {@code atom}, relative to the silent state. */
    public double computeLogJointWith(Candidates candidates, int atom, int level) {
        int element = atom / candidates.shifts();
        double mean = candidates.value(element, level);
        double variance = candidates.variance(element, level);
        double score = scores[size][atom];
        double residualScore = score - mean * energies[size][atom];
        double gain = mean * (score + residualScore);
        if (variance > 0) {
            double varianceRatio = 1 + variance * Math.max(0, energies[size][atom]);
            gain += variance * residualScore * residualScore / varianceRatio - StrictMath.log(varianceRatio);
        }
        return logJoints[size] + candidates.logOdds(element, level) + gain / 2;
    }

    /** Adds this state extended by {@code atom} to {@code posterior}, and returns its index there. */
    public int addChildTo(int atom, int level, double logJoint, Posterior posterior) {
        atoms[size] = atom;
        levels[size] = level;
        return posterior.add(atoms, levels, size + 1, logJoint);
    }

    /** Adds this state to {@code posterior}, and returns its index there. */
    public int addTo(Posterior posterior) {
        return posterior.add(atoms, levels, size, logJoints[size]);
    }

    /** Writes the posterior mean value of each active atom, all fitted jointly, in the order of activation. */
    public void computeFittedValues(float[] fitted) {
        for (int i = size - 1; i >= 0; i--) {
            fitted[i] = values[i];
            for (int j = i + 1; j < size; j++) {
                fitted[i] -= posteriorVariances[i] * rows[i][atoms[j]] * fitted[j];
            }
        }
    }

    /** The number of active atoms. */
    public int getActiveCount() {
        return size;
    }

    /** An active atom, in the order of activation. */
    public int getAtom(int member) {
        return atoms[member];
    }

    /** Returns the level of the active atom at index {@code member}. */
    public int getLevel(int member) {
        return levels[member];
    }

    /** Returns the log joint of this state, relative to the silent state. */
    public double getLogJoint() {
        return logJoints[size];
    }

    /** Returns every atom's score conditioned on this state. The array is read-only. */
    public float[] getScores() {
        return scores[size];
    }

    /** Returns every atom's energy conditioned on this state. The array is read-only. */
    public float[] getEnergies() {
        return energies[size];
    }
}
