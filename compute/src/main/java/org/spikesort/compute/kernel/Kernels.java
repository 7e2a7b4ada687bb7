package org.spikesort.compute.kernel;

/**
 * The hot loops. Each is vectorised across its outputs and fixes the order of every sum, so all implementations and
 * vector widths give bit-identical results.
 */
public interface Kernels {
    /** The Vector API kernels if they are available, else the scalar ones. Its {@code toString} says which and why. */
    Kernels BEST = VectorModule.tryLoad() ? new VectorKernels() : new ScalarKernels();

    /**
     * Triggers JIT compilation of the kernels on a background thread. A vector loop is very slow until it is compiled,
     * so a short program should call this first.
     */
    static void warmUp() {
        new JitWarmupThread().start();
    }

    /**
     * Adds a weighted sum of rows: {@code out[outOffset + i] += weights[firstWeight + k] * source[from + offsets[k] +
     * i]} for each i below {@code length} and k below {@code termCount}. This implements FIR filters, spatial filters
     * and matrix products.
     */
    void combineRows(
            float[] out,
            int outOffset,
            int length,
            float[] source,
            int from,
            int[] offsets,
            float[] weights,
            int firstWeight,
            int termCount);

    /** Computes {@code out[outOffset + i] += scale * source[from + i]} for each i below {@code length}. */
    void addScaled(float[] out, int outOffset, int length, float[] source, int from, float scale);

    /** Returns the inner product of {@code length} values of each array, accumulated in eight interleaved sums. */
    float dot(float[] a, int aFrom, float[] b, int bFrom, int length);

    /** Returns the first index in {@code [from, to)} whose magnitude exceeds {@code threshold}, or {@code to}. */
    int findFirstAbove(float[] values, int from, int to, float threshold);

    /**
     * Conditions scores on one more active atom: {@code newScores = scores - value * row} and {@code newEnergies =
     * energies - shrinkage * row * row}.
     */
    void conditionScores(
            float[] scores,
            float[] energies,
            float[] row,
            float value,
            float shrinkage,
            float[] newScores,
            float[] newEnergies,
            int length);

    /**
     * Writes to {@code out}, for each atom in a range, the log likelihood gained by a value near {@code mean}: the
     * maximum over a of {@code a * score - a * a * energy / 2 - (a - mean)^2 / (2 variance)}. A negative score counts
     * as zero. Returns the maximum gain.
     */
    float computeGains(float[] scores, float[] energies, int from, int length, float mean, float variance, float[] out);

    /**
     * Runs three second-order sections in place over interleaved frames, in transposed direct form II.
     *
     * @param first the index of the first frame's first value
     * @param step the index difference to the next frame; negative to run backwards
     * @param sections b0, b1, b2, -a1 and -a2 of each section
     * @param state two rows for each section, each with one value per channel; updated in place
     */
    void biquads(
            float[] values, int first, int step, int frameCount, int channelCount, float[] sections, float[] state);
}
