package org.spikesort.filters.noise;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/** Computes one row of the inverse square root of a covariance matrix. */
final class MatrixInverseSqrt {
    private MatrixInverseSqrt() {}

    /**
     * Returns a row of {@code (matrix + ridge I)^(-1/2)}. Negative eigenvalues, which estimates can have, count as 0.
     */
    static float[] computeRow(float[][] matrix, int row, double ridge) {
        int size = matrix.length;
        DMatrixRMaj dense = new DMatrixRMaj(size, size);
        for (int i = 0; i < size * size; i++) {
            dense.data[i] = matrix[i / size][i % size];
        }
        EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(size, true, true);
        if (!eigen.decompose(dense)) {
            throw new IllegalStateException(
                    "eigendecomposition of the " + size + "x" + size + " noise covariance failed");
        }
        float[] weights = new float[size];
        for (int k = 0; k < size; k++) {
            double[] vector = eigen.getEigenVector(k).data;
            double scale = vector[row] / Math.sqrt(Math.max(0, eigen.getEigenvalue(k).real) + ridge);
            for (int i = 0; i < size; i++) {
                weights[i] += (float) (scale * vector[i]);
            }
        }
        return weights;
    }
}
