package org.spikesort.models.linear;

import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.em.Candidates;

/**
 * Projects one point at a time onto the atoms of a linear model: their inner products with the point and with each
 * other, over the observed dimensions, divided by the noise variance. A subclass supplies the prior. Instances are not
 * thread-safe.
 */
public abstract class Projection implements Candidates {
    private final AtomTables atoms;
    private final int atomCount;
    private final double logPeakDensity;
    private final float[] scores;
    private final float[] maskedEnergies;
    private final int[] observedIndices;
    private final int[] rowOffsets;
    private final float[] terms;
    private float[] squares = new float[0];
    private int observedCount;
    private double energy;

    protected Projection(AtomTables atoms) {
        this.atoms = atoms;
        atomCount = atoms.shape.getAtomCount();
        logPeakDensity = -0.5 * StrictMath.log(2 * Math.PI * atoms.sigma * atoms.sigma);
        scores = new float[atomCount];
        maskedEnergies = new float[atomCount];
        observedIndices = new int[atoms.rowOffsets.length];
        rowOffsets = new int[observedIndices.length];
        terms = new float[observedIndices.length];
    }

    /** Loads the point that starts at {@code data[from]}, in which NaN is a missing value. */
    public void see(float[] data, int from) {
        int validCount = 0;
        double sum = 0;
        for (int d = 0; d < observedIndices.length; d++) {
            float value = data[from + d];
            if (!Float.isNaN(value)) {
                sum += (double) value * value;
                observedIndices[validCount] = d;
                rowOffsets[validCount] = atoms.rowOffsets[d];
                terms[validCount++] = value;
            }
        }
        observedCount = validCount;
        energy = sum;
        sumRows(atoms.filters, scores);
        if (!isComplete()) {
            if (squares.length == 0) {
                squares = new float[atoms.filters.length];
                for (int i = 0; i < squares.length; i++) {
                    double scaled = atoms.filters[i] * atoms.sigma;
                    squares[i] = (float) (scaled * scaled);
                }
            }
            Arrays.fill(terms, 1);
            sumRows(squares, maskedEnergies);
        }
    }

    @Override
    public final int elements() {
        return atoms.shape.elements();
    }

    @Override
    public final int shifts() {
        return atoms.shape.shifts();
    }

    @Override
    public final float[] scores() {
        return scores;
    }

    @Override
    public final float[] energies() {
        return isComplete() ? atoms.energies : maskedEnergies;
    }

    @Override
    public final void gramRow(int atom, float[] row) {
        if (isComplete()) {
            System.arraycopy(atoms.gram, atom * atomCount, row, 0, atomCount);
            return;
        }
        for (int i = 0, start = atoms.shape.getAtomOffset(atom); i < observedCount; i++) {
            terms[i] = atoms.weights[start + observedIndices[i]];
        }
        sumRows(atoms.filters, row);
    }

    /** Returns the log likelihood of the current point when no element is active. */
    public double logSilent() {
        return observedCount * logPeakDensity - energy / (2 * atoms.sigma * atoms.sigma);
    }

    private boolean isComplete() {
        return observedCount == observedIndices.length;
    }

    private void sumRows(float[] table, float[] out) {
        Arrays.fill(out, 0, atomCount, 0);
        Kernels.BEST.combineRows(out, 0, atomCount, table, 0, rowOffsets, terms, 0, observedCount);
    }
}
