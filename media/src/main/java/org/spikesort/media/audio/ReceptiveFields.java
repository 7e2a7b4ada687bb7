package org.spikesort.media.audio;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;

/**
 * Estimates receptive fields by regularised reverse correlation: the linear filter that best predicts a unit's response
 * from the stimulus. A non-negative element has a negative receptive field where other elements explain it away.
 */
public final class ReceptiveFields {
    /** The ridge penalty, as a fraction of the mean stimulus variance. */
    private static final double RIDGE = 1;

    private ReceptiveFields() {}

    /**
     * Returns a field per column of {@code responses}. Both arrays have a row per stimulus; stimuli must not all be
     * equal.
     */
    public static float[][] estimateFields(float[][] stimuli, float[][] responses) {
        Matrix centred = Matrix.copyOf(stimuli);
        int dimension = centred.columnCount();
        double[] means = new double[dimension];
        for (int i = 0; i < centred.values().length; i++) {
            means[i % dimension] += centred.values()[i] / (double) stimuli.length;
        }
        for (int i = 0; i < centred.values().length; i++) {
            centred.values()[i] -= (float) means[i % dimension];
        }
        DMatrixRMaj covariance = toDoubleMatrix(MatrixMultiply.multiply(centred.transpose(), centred));
        DMatrixRMaj correlations =
                toDoubleMatrix(MatrixMultiply.multiply(centred.transpose(), Matrix.copyOf(responses)));
        CommonOps_DDRM.addEquals(
                covariance, RIDGE * CommonOps_DDRM.trace(covariance) / dimension, CommonOps_DDRM.identity(dimension));
        DMatrixRMaj solution = correlations.createLike();
        CommonOps_DDRM.solveSPD(covariance, correlations, solution);
        float[][] fields = new float[solution.numCols][dimension];
        IntStream.range(0, solution.getNumElements())
                .forEach(i -> fields[i % fields.length][i / fields.length] = (float) solution.get(i));
        return fields;
    }

    private static DMatrixRMaj toDoubleMatrix(Matrix matrix) {
        DMatrixRMaj converted = new DMatrixRMaj(matrix.rowCount(), matrix.columnCount());
        Arrays.setAll(converted.data, i -> matrix.values()[i]);
        return converted;
    }
}
