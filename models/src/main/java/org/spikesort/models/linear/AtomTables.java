package org.spikesort.models.linear;

import java.io.Serializable;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;

/** The filter and Gram tables of a linear model under white noise. Both are divided by the noise variance. */
public final class AtomTables implements Serializable {
    private static final long serialVersionUID = 1L;

    final DictionaryShape shape;
    final float[] weights;
    final double sigma;

    /** The atoms as columns, with one row per dimension of a point. */
    final float[] filters;

    final float[] gram;
    final float[] energies;

    /** The offset of each row of {@link #filters}. */
    final int[] rowOffsets;

    /**
     * Builds the tables from {@code weights}, the concatenated elements, and the noise standard deviation
     * {@code sigma}.
     */
    public AtomTables(DictionaryShape shape, float[] weights, double sigma) {
        this.shape = shape;
        this.weights = weights;
        this.sigma = sigma;
        int atoms = shape.getAtomCount();
        filters = new float[shape.getPointLength() * atoms];
        rowOffsets =
                IntStream.range(0, shape.getPointLength()).map(d -> d * atoms).toArray();
        for (int atom = 0; atom < atoms; atom++) {
            for (int d = 0, start = shape.getAtomOffset(atom); d < rowOffsets.length; d++) {
                filters[rowOffsets[d] + atom] = (float) (weights[start + d] / (sigma * sigma));
            }
        }
        gram = new float[atoms * atoms];
        energies = new float[atoms];
        for (int atom = 0; atom < atoms; atom++) {
            Kernels.BEST.combineRows(
                    gram,
                    atom * atoms,
                    atoms,
                    filters,
                    0,
                    rowOffsets,
                    weights,
                    shape.getAtomOffset(atom),
                    rowOffsets.length);
            energies[atom] = gram[atom * atoms + atom];
        }
    }
}
