package org.spikesort.models.linear;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import org.spikesort.models.sparse.DataMatrices;

/** The sufficient statistics of a linear model's M-step: posterior moments of the atoms' values, summed over points. */
public final class Regression implements Serializable {
    private static final long serialVersionUID = 1L;

    /**
     * The second moments of a point with missing values. They apply only to its observed dimensions, so they are stored
     * per point.
     *
     * @param pairs indices {@code lowerAtom * atomCount + higherAtom}; both atoms are equal for a square
     */
    record IncompletePoint(float[] point, int[] pairs, float[] products) implements Serializable {}

    final DictionaryShape shape;

    /** The expected square of each atom's value, in the complete points. */
    final double[] squares;

    /** For each atom, the sum of the points weighted by its expected value. */
    final double[][] crossMoments;

    final ArrayList<IncompletePoint> incompletePoints = new ArrayList<>();

    /** The expected product of two atoms' values in the complete points, in the row of one of the two. */
    private final float[][] products;

    double energy;
    long observedCount;

    /** Creates empty statistics. */
    public Regression(DictionaryShape shape) {
        this.shape = shape;
        squares = new double[shape.getAtomCount()];
        products = new float[shape.getAtomCount()][shape.getAtomCount()];
        crossMoments = new double[shape.getAtomCount()][shape.getPointLength()];
    }

    /**
     * Accumulates points, and owns the buffers for it. Add each point's moments between {@code open} and {@code close}.
     */
    public final class Adder {
        private final int atoms = shape.getAtomCount();
        private final double[] means = new double[atoms];
        private final double[] values = new double[shape.getPointLength()];
        private float[] point = new float[0];
        private boolean complete;
        private float[] pointProducts = new float[0];
        private int[] pointPairs = new int[64];
        private int pairCount;

        /** Begins a point, in which NaN is a missing value. */
        public void open(float[] data) {
            point = data;
            int count = 0;
            for (int d = 0; d < values.length; d++) {
                boolean missing = Float.isNaN(data[d]);
                values[d] = missing ? 0 : data[d];
                count += missing ? 0 : 1;
            }
            observedCount += count;
            energy += DataMatrices.computeEnergy(data);
            complete = count == values.length;
            if (!complete && pointProducts.length == 0) {
                pointProducts = new float[atoms * atoms];
            }
        }

        /** Adds to an atom's expected value and square. */
        public void single(int atom, double mean, double square) {
            means[atom] += mean;
            if (complete) {
                squares[atom] += square;
            } else {
                addPointProduct(atom * atoms + atom, (float) square);
            }
        }

        /** Adds to the expected product of two different atoms. */
        public void pair(int atom, int other, double product) {
            if (complete) {
                products[atom][other] += (float) product;
            } else {
                addPointProduct(Math.min(atom, other) * atoms + Math.max(atom, other), (float) product);
            }
        }

        /** Ends the point. */
        public void close() {
            for (int atom = 0; atom < atoms; atom++) {
                if (means[atom] != 0) {
                    addScaled(crossMoments[atom], values, means[atom]);
                    means[atom] = 0;
                }
            }
            if (pairCount > 0) {
                float[] moments = new float[pairCount];
                for (int i = 0; i < pairCount; i++) {
                    moments[i] = pointProducts[pointPairs[i]];
                    pointProducts[pointPairs[i]] = 0;
                }
                incompletePoints.add(new IncompletePoint(point, Arrays.copyOf(pointPairs, pairCount), moments));
                pairCount = 0;
            }
        }

        private void addPointProduct(int pair, float product) {
            if (pointProducts[pair] == 0 && product != 0) {
                if (pairCount == pointPairs.length) {
                    pointPairs = Arrays.copyOf(pointPairs, 2 * pairCount);
                }
                pointPairs[pairCount++] = pair;
            }
            pointProducts[pair] += product;
        }
    }

    /**
     * Adds {@code countPerAtom} noiseless pseudo-observations of each atom of {@code weights}, active alone with value
     * 1. They regularise the solution towards {@code weights} like a Gaussian prior, and do not count as observed
     * values.
     */
    public void addExamples(float[] weights, double countPerAtom) {
        for (int atom = 0; atom < crossMoments.length; atom++) {
            squares[atom] += countPerAtom;
            for (int d = 0, start = shape.getAtomOffset(atom); d < crossMoments[atom].length; d++) {
                double value = weights[start + d];
                crossMoments[atom][d] += countPerAtom * value;
                energy += countPerAtom * value * value;
            }
        }
    }

    /** Adds the statistics of {@code other} to these, and returns this instance. */
    public Regression merge(Regression other) {
        addScaled(squares, other.squares, 1);
        for (int atom = 0; atom < crossMoments.length; atom++) {
            addScaled(crossMoments[atom], other.crossMoments[atom], 1);
            float[] row = products[atom];
            float[] otherRow = other.products[atom];
            for (int i = 0; i < row.length; i++) {
                row[i] += otherRow[i];
            }
        }
        incompletePoints.addAll(other.incompletePoints);
        energy += other.energy;
        observedCount += other.observedCount;
        return this;
    }

    double getProduct(int atom, int other) {
        return (double) products[atom][other] + products[other][atom];
    }

    /** Adds {@code scale * term} to {@code sum}. */
    public static void addScaled(double[] sum, double[] term, double scale) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] += scale * term[i];
        }
    }
}
