package org.spikesort.models.linear;

import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;

/**
 * Dense principal component analysis: the eigenvectors of a covariance matrix, in single precision.
 *
 * @param axes the eigenvectors, as orthonormal rows
 * @param variances the variance along each axis, non-negative and in descending order
 */
public record PrincipalAxes(Matrix axes, double[] variances) {
    /** Computes the principal axes of the rows of {@code points}, which are centred in place. */
    public static PrincipalAxes of(Matrix points) {
        centre(points);
        return ofScatter(MatrixMultiply.multiply(points.transpose(), points), points.rowCount());
    }

    /** Computes the principal axes of {@code scatter}, a sum of {@code count} outer products. */
    public static PrincipalAxes ofScatter(Matrix scatter, double count) {
        int dimension = scatter.rowCount();
        double[] covariance = new double[dimension * dimension];
        Arrays.setAll(covariance, i -> scatter.values()[i] / count);
        SymmetricEigendecomposition eigen = SymmetricEigendecomposition.decomposeMatrix(covariance, dimension);
        PrincipalAxes result = new PrincipalAxes(Matrix.zeros(dimension, dimension), new double[dimension]);
        for (int axis = 0; axis < dimension; axis++) {
            result.variances[axis] = Math.max(0, eigen.eigenvalues()[axis]);
            double[] vector = eigen.eigenvectors()[axis];
            for (int d = 0; d < dimension; d++) {
                result.axes.values()[result.axes.indexOf(axis, d)] = (float) vector[d];
            }
        }
        return result;
    }

    /** Subtracts the mean row from each row of {@code points} in place, and returns that mean. */
    public static float[] centre(Matrix points) {
        float[] mean = new float[points.columnCount()];
        for (int row = 0; row < points.rowCount(); row++) {
            Kernels.BEST.addScaled(
                    mean, 0, mean.length, points.values(), points.indexOf(row, 0), 1f / points.rowCount());
        }
        for (int row = 0; row < points.rowCount(); row++) {
            Kernels.BEST.addScaled(points.values(), points.indexOf(row, 0), mean.length, mean, 0, -1);
        }
        return mean;
    }
}
