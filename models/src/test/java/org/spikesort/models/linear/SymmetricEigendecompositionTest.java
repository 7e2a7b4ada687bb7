package org.spikesort.models.linear;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SymmetricEigendecompositionTest {
    @Test
    void sortsEigenpairsByDescendingEigenvalue() {
        var eigen = SymmetricEigendecomposition.decomposeMatrix(new double[] {2, 1, 0, 1, 2, 0, 0, 0, 5}, 3);
        assertArrayEquals(new double[] {5, 3, 1}, eigen.eigenvalues(), 1e-12);
        double[][] vectors = eigen.eigenvectors();
        assertEquals(1, Math.abs(vectors[0][2]), 1e-12);
        assertEquals(0.5, vectors[1][0] * vectors[1][1], 1e-12);
        assertEquals(-0.5, vectors[2][0] * vectors[2][1], 1e-12);
    }

    @Test
    void decomposesScalarAndZeroMatrices() {
        var scalar = SymmetricEigendecomposition.decomposeMatrix(new double[] {4}, 1);
        assertArrayEquals(new double[] {4}, scalar.eigenvalues());
        assertEquals(1, Math.abs(scalar.eigenvectors()[0][0]));
        var zero = SymmetricEigendecomposition.decomposeMatrix(new double[4], 2);
        assertArrayEquals(new double[2], zero.eigenvalues(), 0);
        assertEquals(1, Math.hypot(zero.eigenvectors()[1][0], zero.eigenvectors()[1][1]), 1e-12);
    }
}
