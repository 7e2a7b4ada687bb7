package org.spikesort.models.linear;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.sparse.DataMatrices;

/**
 * The least-squares problem of the M-step, with one unknown per value of each element. Its matrix is never formed:
 * conjugate gradients need only matrix-vector products, which follow from the atoms' lagged moments. The solver starts
 * from the previous elements, so no step increases the error and values that no data constrains are unchanged.
 */
public final class NormalEquations {
    private static final int MAX_ITERATIONS = 100;

    /** The solver stops when a step would reduce the squared error by less than this fraction of the data's energy. */
    private static final double TOLERANCE = 1e-10;

    /** Moments below this, in points or as a fraction of an atom's expected square, are treated as rounding error. */
    private static final double NEGLIGIBLE = 1e-9;

    /** An atom's second moment with the atom {@code partner} over the incomplete points, for each dimension. */
    private record IncompleteMoment(int partner, float[] products) {}

    private final DictionaryShape shape;
    private final double energy;
    private final long observedCount;
    private final double[] rightHandSide;
    private final double[] diagonal;

    /** For each atom, the offsets of the atoms that were active with it, and their second moments with it. */
    private final int[][] partners;

    private final float[][] products;

    private final List<List<IncompleteMoment>> incompleteMoments = new ArrayList<>();

    /** Builds the equations from the posterior {@code moments}. */
    public NormalEquations(Regression moments) {
        shape = moments.shape;
        energy = moments.energy;
        observedCount = moments.observedCount;
        int atoms = shape.getAtomCount();
        rightHandSide = new double[shape.elements() * shape.getElementLength()];
        diagonal = new double[rightHandSide.length];
        partners = new int[atoms][];
        products = new float[atoms][];
        int[] starts = new int[atoms];
        float[] row = new float[atoms];
        for (int atom = 0; atom < atoms; atom++) {
            double square = moments.squares[atom];
            for (int d = 0, start = shape.getAtomOffset(atom); d < shape.getPointLength(); d++) {
                rightHandSide[start + d] += moments.crossMoments[atom][d];
                diagonal[start + d] += square;
            }
            int count = 0;
            for (int other = 0; other < atoms; other++) {
                double product = moments.getProduct(atom, other);
                if (Math.abs(product) > NEGLIGIBLE * Math.max(square, NEGLIGIBLE)) {
                    starts[count] = shape.getAtomOffset(other);
                    row[count++] = (float) product;
                }
            }
            partners[atom] = Arrays.copyOf(starts, count);
            products[atom] = Arrays.copyOf(row, count);
            incompleteMoments.add(new ArrayList<>());
        }
        addIncompletePoints(moments.incompletePoints);
    }

    private void addIncompletePoints(List<Regression.IncompletePoint> incompletePoints) {
        int atoms = shape.getAtomCount();
        float[] observedMask = new float[shape.getPointLength()];
        float[][] sums = new float[incompletePoints.isEmpty() ? 0 : atoms * atoms][];
        for (Regression.IncompletePoint incompletePoint : incompletePoints) {
            for (int d = 0; d < observedMask.length; d++) {
                observedMask[d] = Float.isNaN(incompletePoint.point()[d]) ? 0 : 1;
            }
            for (int i = 0; i < incompletePoint.pairs().length; i++) {
                int pair = incompletePoint.pairs()[i];
                if (sums[pair] == null) {
                    sums[pair] = new float[observedMask.length];
                }
                Kernels.BEST.addScaled(
                        sums[pair],
                        0,
                        observedMask.length,
                        observedMask,
                        0,
                        incompletePoint.products()[i]);
            }
        }
        for (int pair = 0; pair < sums.length; pair++) {
            int atom = pair / atoms;
            int other = pair % atoms;
            if (sums[pair] != null && atom == other) {
                for (int d = 0, start = shape.getAtomOffset(atom); d < observedMask.length; d++) {
                    diagonal[start + d] += sums[pair][d];
                }
            } else if (sums[pair] != null) {
                incompleteMoments.get(atom).add(new IncompleteMoment(other, sums[pair]));
                incompleteMoments.get(other).add(new IncompleteMoment(atom, sums[pair]));
            }
        }
    }

    /**
     * Returns the concatenated elements that minimise the expected squared error, starting from {@code initialWeights}.
     */
    public float[] solve(float[] initialWeights) {
        float[] weights = initialWeights.clone();
        double[] residual = rightHandSide.clone();
        Regression.addScaled(residual, multiplyMatrix(weights), -1);
        float[] direction = new float[weights.length];
        double previousNormSquared = Double.POSITIVE_INFINITY;
        for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
            double residualNormSquared = 0;
            for (int i = 0; i < weights.length; i++) {
                residualNormSquared += residual[i] * precondition(residual, i);
            }
            if (residualNormSquared <= TOLERANCE * energy) {
                break;
            }
            for (int i = 0; i < weights.length; i++) {
                direction[i] =
                        (float) (precondition(residual, i) + residualNormSquared / previousNormSquared * direction[i]);
            }
            double[] matrixProduct = multiplyMatrix(direction);
            double curvature = dot(direction, matrixProduct);
            if (!(curvature > 0)) {
                break;
            }
            double stepLength = dot(direction, residual) / curvature;
            Kernels.BEST.addScaled(weights, 0, weights.length, direction, 0, (float) stepLength);
            Regression.addScaled(residual, matrixProduct, -stepLength);
            previousNormSquared = residualNormSquared;
        }
        return weights;
    }

    /** Sets {@code elements[element]} to its optimum with the other elements fixed. It requires a single shift. */
    public void solveFor(int element, float[][] elements) {
        float[] sum = new float[shape.getPointLength()];
        for (int i = 0; i < partners[element].length; i++) {
            float[] partner = elements[partners[element][i] / sum.length];
            Kernels.BEST.addScaled(sum, 0, sum.length, partner, 0, products[element][i]);
        }
        addIncompleteTerms(element, elements, sum);
        for (int d = 0, i = shape.getAtomOffset(element); d < sum.length; d++, i++) {
            if (diagonal[i] > NEGLIGIBLE) {
                elements[element][d] = (float) ((rightHandSide[i] - sum[d]) / diagonal[i]);
            }
        }
    }

    /**
     * Returns the maximum-likelihood noise standard deviation for {@code weights}, or {@code previousSigma} if the data
     * is all zero.
     */
    public double sigma(float[] weights, double previousSigma) {
        double error = energy - 2 * dot(weights, rightHandSide) + dot(weights, multiplyMatrix(weights));
        return DataMatrices.estimateSigma(error, energy, observedCount, previousSigma);
    }

    private double precondition(double[] residual, int i) {
        return diagonal[i] > NEGLIGIBLE ? residual[i] / diagonal[i] : 0;
    }

    private double[] multiplyMatrix(float[] weights) {
        double[] matrixProduct = new double[weights.length];
        Arrays.setAll(matrixProduct, i -> diagonal[i] * weights[i]);
        float[] sum = new float[shape.getPointLength()];
        float[][] crops = new float[partners.length][];
        for (int atom = 0; atom < crops.length; atom++) {
            if (!incompleteMoments.get(atom).isEmpty()) {
                crops[atom] =
                        Arrays.copyOfRange(weights, shape.getAtomOffset(atom), shape.getAtomOffset(atom) + sum.length);
            }
        }
        for (int atom = 0; atom < partners.length; atom++) {
            Arrays.fill(sum, 0);
            addIncompleteTerms(atom, crops, sum);
            Kernels.BEST.combineRows(
                    sum, 0, sum.length, weights, 0, partners[atom], products[atom], 0, partners[atom].length);
            for (int d = 0, start = shape.getAtomOffset(atom); d < sum.length; d++) {
                matrixProduct[start + d] += sum[d];
            }
        }
        return matrixProduct;
    }

    private void addIncompleteTerms(int atom, float[][] crops, float[] sum) {
        for (IncompleteMoment moment : incompleteMoments.get(atom)) {
            float[] partner = crops[moment.partner()];
            float[] moments = moment.products();
            for (int d = 0; d < sum.length; d++) {
                sum[d] += moments[d] * partner[d];
            }
        }
    }

    private static double dot(float[] left, double[] right) {
        double sum = 0;
        for (int i = 0; i < left.length; i++) {
            sum += left[i] * right[i];
        }
        return sum;
    }
}
