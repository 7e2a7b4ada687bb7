package org.spikesort.models.bds;

import org.apache.commons.math3.util.FastMath;
import org.jspecify.annotations.Nullable;

/**
 * Algebra on row-major matrices. A filter makes millions of calls on matrices of a few rows, where a library's checks
 * and allocations cost more than the arithmetic. Only the methods whose names start with {@code add} modify an
 * argument.
 */
public final class SmallMatrixOps {
    /** The inverse of a positive definite matrix, and the log of that matrix's determinant. */
    record Inverse(double[] matrix, double logDeterminant) {}

    private SmallMatrixOps() {}

    /** A multiple of the identity. */
    public static double[] createScaledIdentity(int size, double value) {
        double[] out = new double[size * size];
        for (int i = 0; i < size; i++) {
            out[i * size + i] = value;
        }
        return out;
    }

    /** {@code a + scale * b}. */
    public static double[] sumScaled(double[] a, double scale, double[] b) {
        double[] out = a.clone();
        add(out, scale, b);
        return out;
    }

    /** {@code scale * a}. */
    public static double[] multiplyScalar(double[] a, double scale) {
        return sumScaled(new double[a.length], scale, a);
    }

    static void add(double[] out, double scale, double[] b) {
        for (int i = 0; i < out.length; i++) {
            out[i] += scale * b[i];
        }
    }

    /** Adds {@code scale * a b'}, for two vectors. */
    static void addOuter(double[] out, double scale, double[] a, double[] b) {
        for (int r = 0, i = 0; r < a.length; r++) {
            for (int c = 0; c < b.length; c++, i++) {
                out[i] += scale * (a[r] * b[c]);
            }
        }
    }

    /** The inner product of two vectors. */
    public static double dot(double[] a, double[] b) {
        return dot(a, 0, b, 0, a.length);
    }

    /** The {@code !=} loop condition prevents JIT unrolling, which would slow these short loops. */
    private static double dot(double[] a, int aFrom, double[] b, int bFrom, int length) {
        double sum = 0;
        for (int i = 0; i != length; i++) {
            sum += a[aFrom + i] * b[bFrom + i];
        }
        return sum;
    }

    /** A matrix times a vector. */
    public static double[] multiplyVector(double[] matrix, double[] vector) {
        return multiplyTransposed(matrix, vector, vector.length);
    }

    /**
     * Returns {@code a b'}, where both have {@code length} columns. For a symmetric {@code b}, this equals {@code a b}.
     */
    static double[] multiplyTransposed(double[] a, double[] b, int length) {
        double[] out = new double[a.length / length * (b.length / length)];
        int index = 0;
        for (int left = 0; left < a.length; left += length) {
            for (int right = 0; right < b.length; right += length) {
                out[index++] = dot(a, left, b, right, length);
            }
        }
        return out;
    }

    /** {@code a b}, where a has {@code inner} columns. */
    public static double[] multiplyMatrices(double[] a, double[] b, int inner) {
        return multiplyTransposed(a, transposeMatrix(b, inner), inner);
    }

    static double[] transposeMatrix(double[] a, int rows) {
        int columns = a.length / rows;
        double[] out = new double[a.length];
        for (int r = 0; r < rows; r++) {
            for (int c = 0; c < columns; c++) {
                out[c * rows + r] = a[r * columns + c];
            }
        }
        return out;
    }

    /** Returns {@code a s a'}, for a symmetric {@code size} x {@code size} matrix {@code s}. */
    static double[] transformCovariance(double[] a, double[] s, int size) {
        return multiplyTransposed(multiplyTransposed(a, s, size), a, size);
    }

    /** Returns the lower-triangular L with {@code L L' = a}. */
    public static double[] computeCholesky(double[] a, int size) {
        double[] root = tryCholesky(a, size);
        if (root == null) {
            throw createDivergenceException();
        }
        return root;
    }

    static Inverse invert(double[] a, int size) {
        return invertFromCholesky(computeCholesky(a, size), size);
    }

    /** Inverts {@code a}, or returns null if it is not positive definite. */
    static @Nullable Inverse tryInvert(double[] a, int size) {
        double[] root = tryCholesky(a, size);
        return root == null ? null : invertFromCholesky(root, size);
    }

    static ArithmeticException createDivergenceException() {
        return new ArithmeticException("The filter diverged: a covariance is no longer finite and positive. Rescale"
                + " data that grows without bound, or use fewer states.");
    }

    private static double @Nullable [] tryCholesky(double[] a, int size) {
        double[] root = new double[a.length];
        for (int r = 0; r < size; r++) {
            for (int c = 0; c <= r; c++) {
                double remainder = a[r * size + c];
                for (int k = 0; k < c; k++) {
                    remainder -= root[r * size + k] * root[c * size + k];
                }
                if (c == r && !(remainder > 0 && remainder < Double.POSITIVE_INFINITY)) {
                    return null;
                }
                root[r * size + c] = c == r ? Math.sqrt(remainder) : remainder / root[c * size + c];
            }
        }
        return root;
    }

    private static Inverse invertFromCholesky(double[] root, int size) {
        double product = 1;
        double log = 0;
        for (int i = 0; i < size; i++) {
            product *= root[i * size + i];
            if (i == size - 1 || product < 1e-100 || product > 1e100) {
                log += FastMath.log(product);
                product = 1;
            }
        }
        double[] upper = invertCholeskyFactor(root, size);
        return new Inverse(multiplyTransposed(upper, upper, size), 2 * log);
    }

    /** Returns the transposed inverse of a lower-triangular matrix. */
    static double[] invertCholeskyFactor(double[] root, int size) {
        double[] out = new double[root.length];
        for (int c = 0; c < size; c++) {
            for (int r = c; r < size; r++) {
                double remainder = r == c ? 1 : 0;
                for (int k = c; k < r; k++) {
                    remainder -= root[r * size + k] * out[c * size + k];
                }
                out[c * size + r] = remainder / root[r * size + r];
            }
        }
        return out;
    }
}
