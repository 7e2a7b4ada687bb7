package org.spikesort.models.linear;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/**
 * The full eigendecomposition of a symmetric matrix in double precision: the solver behind every dense PCA.
 *
 * @param eigenvalues in descending order
 * @param eigenvectors one unit vector for each eigenvalue, of arbitrary sign
 */
public record SymmetricEigendecomposition(double[] eigenvalues, double[][] eigenvectors) {
    /**
     * Decomposes a symmetric matrix.
     *
     * @param matrix {@code size} x {@code size} values in row-major order, which may be overwritten
     * @throws ArithmeticException with a message for the user, if the decomposition does not converge
     */
    public static SymmetricEigendecomposition decomposeMatrix(double[] matrix, int size) {
        EigenDecomposition_F64<DMatrixRMaj> solver = DecompositionFactory_DDRM.eig(size, true, true);
        if (!solver.decompose(DMatrixRMaj.wrap(size, size, matrix))) {
            throw new ArithmeticException("The principal components could not be found. Rescale the data.");
        }
        List<Integer> order = IntStream.range(0, size)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -solver.getEigenvalue(i).real))
                .toList();
        return new SymmetricEigendecomposition(
                order.stream().mapToDouble(i -> solver.getEigenvalue(i).real).toArray(),
                order.stream().map(i -> solver.getEigenVector(i).data).toArray(double[][]::new));
    }
}
