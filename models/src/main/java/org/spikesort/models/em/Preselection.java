package org.spikesort.models.em;

import java.util.Arrays;

/**
 * The subproblem of a data point's H' best elements at their beta best shifts, with the best element first. Gram rows
 * are gathered lazily.
 */
final class Preselection implements Candidates {
    private final int elements;
    private final int shifts;
    private final int levels;
    private final int[] atoms;
    private final int[] rankedShifts;
    private final float[] scores;
    private final float[] energies;
    private final float[] logOdds;
    private final float[] values;
    private final float[] variances;
    private final float[][] gram;
    private final boolean[] gathered;
    private float[] fullGramRow = new float[0];
    private Candidates fullProblem;
    private boolean discrete;

    Preselection(Candidates fullProblem, Truncation truncation) {
        this.fullProblem = fullProblem;
        elements = Math.min(truncation.preselected(), fullProblem.elements());
        shifts = Math.min(truncation.shifts(), fullProblem.shifts());
        levels = fullProblem.levels();
        atoms = new int[elements * shifts];
        rankedShifts = new int[shifts];
        scores = new float[atoms.length];
        energies = new float[atoms.length];
        logOdds = new float[elements * levels];
        values = new float[logOdds.length];
        variances = new float[logOdds.length];
        gram = new float[atoms.length][atoms.length];
        gathered = new boolean[atoms.length];
    }

    /** Returns whether the buffers have the dimensions that {@code other} requires. */
    boolean hasDimensionsFor(Candidates other, Truncation truncation) {
        return elements == Math.min(truncation.preselected(), other.elements())
                && shifts == Math.min(truncation.shifts(), other.shifts())
                && levels == other.levels();
    }

    /** Loads the preselected elements, each at the shifts with the highest single-atom log joints. */
    void selectAtoms(Candidates point, SelectionFunction selectionFunction) {
        fullProblem = point;
        if (fullGramRow.length < point.elements() * point.shifts()) {
            fullGramRow = new float[point.elements() * point.shifts()];
        }
        Arrays.fill(gathered, false);
        discrete = true;
        for (int e = 0; e < elements; e++) {
            int element = selectionFunction.elements[e];
            SelectionFunction.selectTopIndices(
                    selectionFunction.singleLogJoints, element * point.shifts(), point.shifts(), rankedShifts, 0);
            for (int s = 0; s < shifts; s++) {
                atoms[e * shifts + s] = rankedShifts[s];
                scores[e * shifts + s] = point.scores()[rankedShifts[s]];
                energies[e * shifts + s] = point.energies()[rankedShifts[s]];
            }
            for (int level = 0; level < levels; level++) {
                logOdds[e * levels + level] = point.logOdds(element, level);
                values[e * levels + level] = point.value(element, level);
                variances[e * levels + level] = point.variance(element, level);
                discrete &= variances[e * levels + level] == 0;
            }
        }
    }

    /**
     * Writes the log joint of {@code path} extended by one atom to {@code joints}, for each shift and level of the
     * elements from {@code firstElement} on, and the maximum per element to {@code elementMaxima}.
     */
    void computeChildLogJoints(StatePath path, int firstElement, double[] joints, double[] elementMaxima) {
        float[] conditionalScores = path.getScores();
        float[] conditionalEnergies = path.getEnergies();
        double base = path.getLogJoint();
        for (int element = firstElement, i = element * shifts * levels; element < elements; element++) {
            double best = Double.NEGATIVE_INFINITY;
            for (int atom = element * shifts; atom < (element + 1) * shifts; atom++) {
                double score = conditionalScores[atom];
                double halfEnergy = 0.5 * conditionalEnergies[atom];
                int k = element * levels;
                do {
                    double value = values[k];
                    double joint = discrete
                            ? base + logOdds[k] + value * (score - value * halfEnergy)
                            : path.computeLogJointWith(this, atom, k - element * levels);
                    joints[i++] = joint;
                    best = joint > best ? joint : best;
                } while (++k != (element + 1) * levels);
            }
            elementMaxima[element] = best;
        }
    }

    /** Maps an atom index of this subproblem to its index in the full problem. */
    int toFullAtomIndex(int atom) {
        return atoms[atom];
    }

    @Override
    public int elements() {
        return elements;
    }

    @Override
    public int shifts() {
        return shifts;
    }

    @Override
    public int levels() {
        return levels;
    }

    @Override
    public float[] scores() {
        return scores;
    }

    @Override
    public float[] energies() {
        return energies;
    }

    @Override
    public void gramRow(int atom, float[] row) {
        float[] cachedRow = gram[atom];
        if (!gathered[atom]) {
            fullProblem.gramRow(atoms[atom], fullGramRow);
            for (int i = 0; i < atoms.length; i++) {
                cachedRow[i] = fullGramRow[atoms[i]];
            }
            gathered[atom] = true;
        }
        System.arraycopy(cachedRow, 0, row, 0, cachedRow.length);
    }

    @Override
    public float logOdds(int element, int level) {
        return logOdds[element * levels + level];
    }

    @Override
    public float value(int element, int level) {
        return values[element * levels + level];
    }

    @Override
    public float variance(int element, int level) {
        return variances[element * levels + level];
    }
}
