package org.spikesort.compute.kernel;

/** The scalar kernels: the reference implementation, the fallback, and the remainder loop of each vector kernel. */
final class ScalarKernels implements Kernels {
    @Override
    public void combineRows(
            float[] out,
            int outOffset,
            int length,
            float[] source,
            int from,
            int[] offsets,
            float[] weights,
            int firstWeight,
            int termCount) {
        for (int k = 0; k < termCount; k++) {
            addScaled(out, outOffset, length, source, from + offsets[k], weights[firstWeight + k]);
        }
    }

    @Override
    public void addScaled(float[] out, int outOffset, int length, float[] source, int from, float scale) {
        for (int i = 0; i < length; i++) {
            out[outOffset + i] = Math.fma(source[from + i], scale, out[outOffset + i]);
        }
    }

    @Override
    public float dot(float[] a, int aFrom, float[] b, int bFrom, int length) {
        int vectorisedLength = length & -8;
        float[] partialSums = new float[8];
        for (int i = 0; i < vectorisedLength; i++) {
            partialSums[i & 7] = Math.fma(a[aFrom + i], b[bFrom + i], partialSums[i & 7]);
        }
        float sum = ((partialSums[0] + partialSums[4]) + (partialSums[2] + partialSums[6]))
                + ((partialSums[1] + partialSums[5]) + (partialSums[3] + partialSums[7]));
        return accumulateDot(sum, a, aFrom + vectorisedLength, b, bFrom + vectorisedLength, length - vectorisedLength);
    }

    static float accumulateDot(float start, float[] a, int aFrom, float[] b, int bFrom, int length) {
        float sum = start;
        for (int i = 0; i < length; i++) {
            sum = Math.fma(a[aFrom + i], b[bFrom + i], sum);
        }
        return sum;
    }

    @Override
    public int findFirstAbove(float[] values, int from, int to, float threshold) {
        for (int i = from; i < to; i++) {
            if (Math.abs(values[i]) > threshold) {
                return i;
            }
        }
        return to;
    }

    @Override
    public void conditionScores(
            float[] scores,
            float[] energies,
            float[] row,
            float value,
            float shrinkage,
            float[] newScores,
            float[] newEnergies,
            int length) {
        conditionScoresFrom(0, scores, energies, row, value, shrinkage, newScores, newEnergies, length);
    }

    static void conditionScoresFrom(
            int from,
            float[] scores,
            float[] energies,
            float[] row,
            float value,
            float shrinkage,
            float[] newScores,
            float[] newEnergies,
            int length) {
        for (int i = from; i < length; i++) {
            newScores[i] = scores[i] - row[i] * value;
            newEnergies[i] = energies[i] - row[i] * row[i] * shrinkage;
        }
    }

    @Override
    public float computeGains(
            float[] scores, float[] energies, int from, int length, float mean, float variance, float[] out) {
        float max = Float.NEGATIVE_INFINITY;
        for (int i = from; i < from + length; i++) {
            float score = Math.max(0, scores[i]);
            float excess = score - energies[i] * mean;
            out[i] = ((score + excess) * mean + excess * excess * variance / (energies[i] * variance + 1)) * 0.5f;
            max = Math.max(max, out[i]);
        }
        return max;
    }

    @Override
    public void biquads(
            float[] values, int first, int step, int frameCount, int channelCount, float[] k, float[] state) {
        for (int c = 0; c < channelCount; c++) {
            filterChannel(c, values, first, step, frameCount, channelCount, k, state);
        }
    }

    static void filterChannel(
            int c, float[] values, int first, int step, int frameCount, int channelCount, float[] k, float[] state) {
        float z1Section0 = state[c];
        float z2Section0 = state[channelCount + c];
        float z1Section1 = state[2 * channelCount + c];
        float z2Section1 = state[3 * channelCount + c];
        float z1Section2 = state[4 * channelCount + c];
        float z2Section2 = state[5 * channelCount + c];
        for (int t = 0, i = first + c; t < frameCount; t++, i += step) {
            float x = values[i];
            float u = Math.fma(x, k[0], z1Section0);
            z1Section0 = Math.fma(u, k[3], Math.fma(x, k[1], z2Section0));
            z2Section0 = Math.fma(u, k[4], x * k[2]);
            float v = Math.fma(u, k[5], z1Section1);
            z1Section1 = Math.fma(v, k[8], Math.fma(u, k[6], z2Section1));
            z2Section1 = Math.fma(v, k[9], u * k[7]);
            float y = Math.fma(v, k[10], z1Section2);
            z1Section2 = Math.fma(y, k[13], Math.fma(v, k[11], z2Section2));
            z2Section2 = Math.fma(y, k[14], v * k[12]);
            values[i] = y;
        }
        state[c] = z1Section0;
        state[channelCount + c] = z2Section0;
        state[2 * channelCount + c] = z1Section1;
        state[3 * channelCount + c] = z2Section1;
        state[4 * channelCount + c] = z1Section2;
        state[5 * channelCount + c] = z2Section2;
    }

    @Override
    public String toString() {
        return "scalar (start the JVM with --add-modules jdk.incubator.vector for vector loops)";
    }
}
