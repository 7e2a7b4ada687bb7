package org.spikesort.compute.mca;

import java.util.Arrays;
import org.spikesort.compute.kernel.VectorModule;

/**
 * Scores dictionary elements against a mean under the maximum-magnitude combination rule. For each element, over the
 * dimensions where its scaled magnitude exceeds that of the mean, it accumulates the score (element times point), the
 * energy (element squared), and the excess error (the mean's squared error minus that of a zero mean). An instance is
 * not thread-safe. Results are bit-identical for all vector widths.
 */
public final class MaxAbsScorer {
    private static final boolean USE_VECTORS = VectorModule.tryLoad();

    /** The element count is padded to a multiple of this. */
    static final int ELEMENT_ALIGNMENT = 8;

    final int width;

    /** The elements, with one row for each dimension. */
    final float[] table;

    final float[] scales;
    final float[] scores;
    final float[] energies;
    final float[] excessErrors;

    /** Creates a scorer whose elements are all zero, with a scale of 1. */
    public MaxAbsScorer(int elementCount, int dimensionCount) {
        width = Math.ceilDiv(elementCount, ELEMENT_ALIGNMENT) * ELEMENT_ALIGNMENT;
        table = new float[dimensionCount * width];
        scales = new float[width];
        scores = new float[width];
        energies = new float[width];
        excessErrors = new float[width];
        Arrays.fill(scales, 1);
    }

    public void setElement(int element, float[] values) {
        for (int d = 0; d < values.length; d++) {
            table[d * width + element] = values[d];
        }
    }

    /** Returns the writable scale of each element. It affects the comparison of magnitudes, but not the sums. */
    public float[] getScales() {
        return scales;
    }

    /** Computes the sums over the first {@code count} of {@code dimensions}. */
    public void computeSums(float[] point, float[] mean, int[] dimensions, int count) {
        if (USE_VECTORS) {
            VectorMaxAbsKernels.computeSums(this, point, mean, dimensions, count);
        } else {
            computeSumsScalar(point, mean, dimensions, count);
        }
    }

    void computeSumsScalar(float[] point, float[] mean, int[] dimensions, int count) {
        Arrays.fill(scores, 0);
        Arrays.fill(energies, 0);
        Arrays.fill(excessErrors, 0);
        for (int i = 0; i < count; i++) {
            int d = dimensions[i];
            float excess = mean[d] * (mean[d] - 2 * point[d]);
            for (int h = 0; h < width; h++) {
                float value = table[d * width + h];
                if (Math.abs(value * scales[h]) > Math.abs(mean[d])) {
                    scores[h] += value * point[d];
                    energies[h] += value * value;
                    excessErrors[h] += excess;
                }
            }
        }
    }

    public float getScore(int element) {
        return scores[element];
    }

    public float getEnergy(int element) {
        return energies[element];
    }

    public float getExcessError(int element) {
        return excessErrors[element];
    }
}
