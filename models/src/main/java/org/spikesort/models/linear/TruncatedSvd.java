package org.spikesort.models.linear;

import java.util.Arrays;
import java.util.Random;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;

/**
 * Truncated singular value decomposition: the leading right singular vectors of a matrix, without forming its
 * covariance.
 *
 * <p>It offers two iterations, since neither can replace the other. {@link #computeLeadingVectors} extracts one vector
 * at a time from a fixed initial vector, and zeroes those beyond the numerical rank. It suits the few vectors of a
 * small matrix that the sorter needs for every template, and the sorter's output depends on its exact rounding. But it
 * reads the whole matrix twice per vector and iteration. {@link #computeLeadingSubspace} updates all vectors with two
 * blocked matrix products per iteration, which is faster for hundreds of vectors of a large matrix, but returns only a
 * basis of their span.
 */
public final class TruncatedSvd {
    private TruncatedSvd() {}

    /**
     * Computes the leading right singular vectors by power iteration with deflation.
     *
     * @param matrix {@code rows} x {@code columns} values in row-major order
     * @return {@code count} orthonormal vectors, concatenated in order of decreasing singular value; those beyond the
     *     rank of {@code matrix} are zero
     */
    public static float[] computeLeadingVectors(float[] matrix, int rows, int columns, int count, int iterations) {
        float[] vectors = new float[count * columns];
        float[] loadings = new float[rows];
        int[] offsets = new int[rows];
        for (int row = 0; row < rows; row++) {
            offsets[row] = row * columns;
        }
        for (int k = 0; k < Math.min(count, rows); k++) {
            for (int row = 0; row < rows; row++) {
                loadings[row] = (((row + 1) * (k + 1) * 0x9E3779B9) >> 8) / 8388608f;
            }
            int offset = k * columns;
            for (int pass = 0; pass <= iterations; pass++) {
                for (int row = 0; row < rows && pass > 0; row++) {
                    loadings[row] = Kernels.BEST.dot(matrix, offsets[row], vectors, offset, columns);
                }
                Arrays.fill(vectors, offset, offset + columns, 0);
                Kernels.BEST.combineRows(vectors, offset, columns, matrix, 0, offsets, loadings, 0, rows);
                float squaredNorm = Kernels.BEST.dot(vectors, offset, vectors, offset, columns);
                for (int earlier = 0; earlier < k; earlier++) {
                    subtractProjection(vectors, offset, vectors, earlier * columns, columns);
                }
                if (normaliseVector(vectors, offset, columns) < 1e-4 * Math.sqrt(squaredNorm)) {
                    Arrays.fill(vectors, offset, offset + columns, 0);
                }
            }
        }
        return vectors;
    }

    /**
     * Computes an orthonormal basis of the span of the leading right singular vectors, by subspace iteration from a
     * random initial basis.
     *
     * @return {@code count} rows, which are not the individual singular vectors
     */
    public static Matrix computeLeadingSubspace(Matrix matrix, int count, int iterations, Random random) {
        Matrix basis = Matrix.zeros(count, matrix.columnCount());
        for (int i = 0; i < basis.values().length; i++) {
            basis.values()[i] = random.nextFloat() - 0.5f;
        }
        for (int iteration = 0; iteration < iterations; iteration++) {
            basis = MatrixMultiply.multiply(
                    MatrixMultiply.multiply(matrix, basis.transpose()).transpose(), matrix);
            orthonormaliseRows(basis.values(), count, matrix.columnCount());
        }
        return basis;
    }

    /** Applies Gram-Schmidt twice, since one pass leaves rounding errors as large as the rows of small norm. */
    private static void orthonormaliseRows(float[] rows, int rowCount, int length) {
        for (int offset = 0; offset < rowCount * length; offset += length) {
            for (int pass = 0; pass < 2; pass++) {
                for (int earlierOffset = 0; earlierOffset < offset; earlierOffset += length) {
                    subtractProjection(rows, offset, rows, earlierOffset, length);
                }
                normaliseVector(rows, offset, length);
            }
        }
    }

    /** Subtracts from {@code vector} its projection onto the unit vector {@code unit}, in place. */
    public static void subtractProjection(float[] vector, int offset, float[] unit, int unitOffset, int length) {
        Kernels.BEST.addScaled(
                vector, offset, length, unit, unitOffset, -Kernels.BEST.dot(vector, offset, unit, unitOffset, length));
    }

    /** Scales {@code vector} to unit norm in place, unless it is zero, and returns its previous norm. */
    public static float normaliseVector(float[] vector, int offset, int length) {
        float norm = (float) Math.sqrt(Kernels.BEST.dot(vector, offset, vector, offset, length));
        for (int i = offset; i < offset + length && norm > 0; i++) {
            vector[i] /= norm;
        }
        return norm;
    }
}
