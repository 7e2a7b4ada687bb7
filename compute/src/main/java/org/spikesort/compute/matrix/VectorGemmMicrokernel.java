package org.spikesort.compute.matrix;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.spikesort.compute.kernel.VectorKernels;

/** Computes a tile of six rows by two vectors, whose accumulators and factors fit in the 16 registers of AVX2. */
final class VectorGemmMicrokernel extends GemmMicrokernel {
    private static final VectorSpecies<Float> SPECIES = VectorKernels.SPECIES;
    private static final int LANES = SPECIES.length();
    private static final int WIDTH = 2 * LANES;

    @Override
    int getTileWidth() {
        return WIDTH;
    }

    @Override
    void addProduct(
            Matrix a, int row, float[] panel, int from, int columnCount, float[] out, int outOffset, int outStride) {
        if (columnCount > LANES) {
            addFullTile(a, row, panel, from, out, outOffset, outStride);
        } else {
            addHalfTile(a, row, panel, from, out, outOffset, outStride);
        }
    }

    private static void addFullTile(
            Matrix a, int row, float[] panel, int from, float[] out, int outOffset, int outStride) {
        float[] values = a.values();
        int last = a.rowCount() - 1;
        int row0 = a.indexOf(row, 0);
        int row1 = a.indexOf(Math.min(row + 1, last), 0);
        int row2 = a.indexOf(Math.min(row + 2, last), 0);
        int row3 = a.indexOf(Math.min(row + 3, last), 0);
        int row4 = a.indexOf(Math.min(row + 4, last), 0);
        int row5 = a.indexOf(Math.min(row + 5, last), 0);
        FloatVector left0 = FloatVector.fromArray(SPECIES, out, outOffset);
        FloatVector right0 = FloatVector.fromArray(SPECIES, out, outOffset + LANES);
        FloatVector left1 = FloatVector.fromArray(SPECIES, out, outOffset + outStride);
        FloatVector right1 = FloatVector.fromArray(SPECIES, out, outOffset + outStride + LANES);
        FloatVector left2 = FloatVector.fromArray(SPECIES, out, outOffset + 2 * outStride);
        FloatVector right2 = FloatVector.fromArray(SPECIES, out, outOffset + 2 * outStride + LANES);
        FloatVector left3 = FloatVector.fromArray(SPECIES, out, outOffset + 3 * outStride);
        FloatVector right3 = FloatVector.fromArray(SPECIES, out, outOffset + 3 * outStride + LANES);
        FloatVector left4 = FloatVector.fromArray(SPECIES, out, outOffset + 4 * outStride);
        FloatVector right4 = FloatVector.fromArray(SPECIES, out, outOffset + 4 * outStride + LANES);
        FloatVector left5 = FloatVector.fromArray(SPECIES, out, outOffset + 5 * outStride);
        FloatVector right5 = FloatVector.fromArray(SPECIES, out, outOffset + 5 * outStride + LANES);
        int step = a.columnStride();
        int end = from + a.columnCount() * WIDTH;
        for (int i = from, k = 0; i < end; i += WIDTH, k += step) {
            FloatVector left = FloatVector.fromArray(SPECIES, panel, i);
            FloatVector right = FloatVector.fromArray(SPECIES, panel, i + LANES);
            FloatVector factor = FloatVector.broadcast(SPECIES, values[row0 + k]);
            left0 = left.fma(factor, left0);
            right0 = right.fma(factor, right0);
            factor = FloatVector.broadcast(SPECIES, values[row1 + k]);
            left1 = left.fma(factor, left1);
            right1 = right.fma(factor, right1);
            factor = FloatVector.broadcast(SPECIES, values[row2 + k]);
            left2 = left.fma(factor, left2);
            right2 = right.fma(factor, right2);
            factor = FloatVector.broadcast(SPECIES, values[row3 + k]);
            left3 = left.fma(factor, left3);
            right3 = right.fma(factor, right3);
            factor = FloatVector.broadcast(SPECIES, values[row4 + k]);
            left4 = left.fma(factor, left4);
            right4 = right.fma(factor, right4);
            factor = FloatVector.broadcast(SPECIES, values[row5 + k]);
            left5 = left.fma(factor, left5);
            right5 = right.fma(factor, right5);
        }
        left0.intoArray(out, outOffset);
        right0.intoArray(out, outOffset + LANES);
        left1.intoArray(out, outOffset + outStride);
        right1.intoArray(out, outOffset + outStride + LANES);
        left2.intoArray(out, outOffset + 2 * outStride);
        right2.intoArray(out, outOffset + 2 * outStride + LANES);
        left3.intoArray(out, outOffset + 3 * outStride);
        right3.intoArray(out, outOffset + 3 * outStride + LANES);
        left4.intoArray(out, outOffset + 4 * outStride);
        right4.intoArray(out, outOffset + 4 * outStride + LANES);
        left5.intoArray(out, outOffset + 5 * outStride);
        right5.intoArray(out, outOffset + 5 * outStride + LANES);
    }

    private static void addHalfTile(
            Matrix a, int row, float[] panel, int from, float[] out, int outOffset, int outStride) {
        float[] values = a.values();
        int last = a.rowCount() - 1;
        int row0 = a.indexOf(row, 0);
        int row1 = a.indexOf(Math.min(row + 1, last), 0);
        int row2 = a.indexOf(Math.min(row + 2, last), 0);
        int row3 = a.indexOf(Math.min(row + 3, last), 0);
        int row4 = a.indexOf(Math.min(row + 4, last), 0);
        int row5 = a.indexOf(Math.min(row + 5, last), 0);
        FloatVector left0 = FloatVector.fromArray(SPECIES, out, outOffset);
        FloatVector left1 = FloatVector.fromArray(SPECIES, out, outOffset + outStride);
        FloatVector left2 = FloatVector.fromArray(SPECIES, out, outOffset + 2 * outStride);
        FloatVector left3 = FloatVector.fromArray(SPECIES, out, outOffset + 3 * outStride);
        FloatVector left4 = FloatVector.fromArray(SPECIES, out, outOffset + 4 * outStride);
        FloatVector left5 = FloatVector.fromArray(SPECIES, out, outOffset + 5 * outStride);
        int step = a.columnStride();
        int end = from + a.columnCount() * WIDTH;
        for (int i = from, k = 0; i < end; i += WIDTH, k += step) {
            FloatVector left = FloatVector.fromArray(SPECIES, panel, i);
            left0 = left.fma(FloatVector.broadcast(SPECIES, values[row0 + k]), left0);
            left1 = left.fma(FloatVector.broadcast(SPECIES, values[row1 + k]), left1);
            left2 = left.fma(FloatVector.broadcast(SPECIES, values[row2 + k]), left2);
            left3 = left.fma(FloatVector.broadcast(SPECIES, values[row3 + k]), left3);
            left4 = left.fma(FloatVector.broadcast(SPECIES, values[row4 + k]), left4);
            left5 = left.fma(FloatVector.broadcast(SPECIES, values[row5 + k]), left5);
        }
        left0.intoArray(out, outOffset);
        left1.intoArray(out, outOffset + outStride);
        left2.intoArray(out, outOffset + 2 * outStride);
        left3.intoArray(out, outOffset + 3 * outStride);
        left4.intoArray(out, outOffset + 4 * outStride);
        left5.intoArray(out, outOffset + 5 * outStride);
    }
}
