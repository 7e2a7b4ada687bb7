package org.spikesort.compute.kernel;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API kernels. Masks are slow without AVX-512, so the scalar kernels process each loop's remainder. */
public final class VectorKernels implements Kernels {
    /** The species of all float vector code. A second one in a JVM can keep the JIT from using its intrinsics. */
    public static final VectorSpecies<Float> SPECIES =
            FloatVector.SPECIES_PREFERRED.length() > 8 ? FloatVector.SPECIES_256 : FloatVector.SPECIES_PREFERRED;

    private static final int LANES = SPECIES.length();
    private static final VectorShuffle<Float> SWAP_FOURS = createSwapShuffle(4);
    private static final VectorShuffle<Float> SWAP_TWOS = createSwapShuffle(2);
    private static final VectorShuffle<Float> SWAP_ONES = createSwapShuffle(1);
    private static final ScalarKernels SCALAR = new ScalarKernels();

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
        int i = 0;
        for (; i + 8 * LANES <= length; i += 8 * LANES) {
            combineEightVectors(out, outOffset + i, source, from + i, offsets, weights, firstWeight, termCount);
        }
        for (; i + 4 * LANES <= length; i += 4 * LANES) {
            combineFourVectors(out, outOffset + i, source, from + i, offsets, weights, firstWeight, termCount);
        }
        for (; i + LANES <= length; i += LANES) {
            combineOneVector(out, outOffset + i, source, from + i, offsets, weights, firstWeight, termCount);
        }
        if (i < length) {
            SCALAR.combineRows(
                    out, outOffset + i, length - i, source, from + i, offsets, weights, firstWeight, termCount);
        }
    }

    /** Eight independent sums hide the latency of the multiply-add on both of its execution ports. */
    private static void combineEightVectors(
            float[] out,
            int outOffset,
            float[] source,
            int from,
            int[] offsets,
            float[] weights,
            int firstWeight,
            int termCount) {
        FloatVector sum0 = load(out, outOffset);
        FloatVector sum1 = load(out, outOffset + LANES);
        FloatVector sum2 = load(out, outOffset + 2 * LANES);
        FloatVector sum3 = load(out, outOffset + 3 * LANES);
        FloatVector sum4 = load(out, outOffset + 4 * LANES);
        FloatVector sum5 = load(out, outOffset + 5 * LANES);
        FloatVector sum6 = load(out, outOffset + 6 * LANES);
        FloatVector sum7 = load(out, outOffset + 7 * LANES);
        for (int k = 0; k < termCount; k++) {
            FloatVector weight = broadcast(weights[firstWeight + k]);
            int row = from + offsets[k];
            sum0 = load(source, row).fma(weight, sum0);
            sum1 = load(source, row + LANES).fma(weight, sum1);
            sum2 = load(source, row + 2 * LANES).fma(weight, sum2);
            sum3 = load(source, row + 3 * LANES).fma(weight, sum3);
            sum4 = load(source, row + 4 * LANES).fma(weight, sum4);
            sum5 = load(source, row + 5 * LANES).fma(weight, sum5);
            sum6 = load(source, row + 6 * LANES).fma(weight, sum6);
            sum7 = load(source, row + 7 * LANES).fma(weight, sum7);
        }
        sum0.intoArray(out, outOffset);
        sum1.intoArray(out, outOffset + LANES);
        sum2.intoArray(out, outOffset + 2 * LANES);
        sum3.intoArray(out, outOffset + 3 * LANES);
        sum4.intoArray(out, outOffset + 4 * LANES);
        sum5.intoArray(out, outOffset + 5 * LANES);
        sum6.intoArray(out, outOffset + 6 * LANES);
        sum7.intoArray(out, outOffset + 7 * LANES);
    }

    private static void combineFourVectors(
            float[] out,
            int outOffset,
            float[] source,
            int from,
            int[] offsets,
            float[] weights,
            int firstWeight,
            int termCount) {
        FloatVector sum0 = load(out, outOffset);
        FloatVector sum1 = load(out, outOffset + LANES);
        FloatVector sum2 = load(out, outOffset + 2 * LANES);
        FloatVector sum3 = load(out, outOffset + 3 * LANES);
        for (int k = 0; k < termCount; k++) {
            FloatVector weight = broadcast(weights[firstWeight + k]);
            int row = from + offsets[k];
            sum0 = load(source, row).fma(weight, sum0);
            sum1 = load(source, row + LANES).fma(weight, sum1);
            sum2 = load(source, row + 2 * LANES).fma(weight, sum2);
            sum3 = load(source, row + 3 * LANES).fma(weight, sum3);
        }
        sum0.intoArray(out, outOffset);
        sum1.intoArray(out, outOffset + LANES);
        sum2.intoArray(out, outOffset + 2 * LANES);
        sum3.intoArray(out, outOffset + 3 * LANES);
    }

    private static void combineOneVector(
            float[] out,
            int outOffset,
            float[] source,
            int from,
            int[] offsets,
            float[] weights,
            int firstWeight,
            int termCount) {
        FloatVector sum = load(out, outOffset);
        for (int k = 0; k < termCount; k++) {
            FloatVector weight = broadcast(weights[firstWeight + k]);
            sum = load(source, from + offsets[k]).fma(weight, sum);
        }
        sum.intoArray(out, outOffset);
    }

    @Override
    public void addScaled(float[] out, int outOffset, int length, float[] source, int from, float scale) {
        FloatVector weight = broadcast(scale);
        int i = 0;
        for (; i + LANES <= length; i += LANES) {
            load(source, from + i).fma(weight, load(out, outOffset + i)).intoArray(out, outOffset + i);
        }
        SCALAR.addScaled(out, outOffset + i, length - i, source, from + i, scale);
    }

    @Override
    public float dot(float[] a, int aFrom, float[] b, int bFrom, int length) {
        if (LANES != 8) {
            return SCALAR.dot(a, aFrom, b, bFrom, length);
        }
        FloatVector partial = FloatVector.zero(SPECIES);
        int i = 0;
        for (; i + LANES <= length; i += LANES) {
            partial = load(a, aFrom + i).fma(load(b, bFrom + i), partial);
        }
        // The order of reduceLanes(ADD) is unspecified. After these three steps, all lanes hold the same sum.
        partial = partial.add(partial.rearrange(SWAP_FOURS));
        partial = partial.add(partial.rearrange(SWAP_TWOS));
        float sum = partial.add(partial.rearrange(SWAP_ONES)).reduceLanes(VectorOperators.MAX);
        return ScalarKernels.accumulateDot(sum, a, aFrom + i, b, bFrom + i, length - i);
    }

    @Override
    public int findFirstAbove(float[] values, int from, int to, float threshold) {
        FloatVector limit = broadcast(threshold);
        int i = from;
        while (i + LANES <= to && !limit.lt(load(values, i).abs()).anyTrue()) {
            i += LANES;
        }
        return SCALAR.findFirstAbove(values, i, to, threshold);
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
        FloatVector values = broadcast(value);
        FloatVector shrinkages = broadcast(shrinkage);
        int i = 0;
        for (; i + LANES <= length; i += LANES) {
            FloatVector overlap = load(row, i);
            load(scores, i).sub(overlap.mul(values)).intoArray(newScores, i);
            load(energies, i).sub(overlap.mul(overlap).mul(shrinkages)).intoArray(newEnergies, i);
        }
        ScalarKernels.conditionScoresFrom(i, scores, energies, row, value, shrinkage, newScores, newEnergies, length);
    }

    @Override
    public float computeGains(
            float[] scores, float[] energies, int from, int length, float mean, float variance, float[] out) {
        FloatVector means = broadcast(mean);
        FloatVector variances = broadcast(variance);
        FloatVector one = broadcast(1);
        FloatVector half = broadcast(0.5f);
        FloatVector max = broadcast(Float.NEGATIVE_INFINITY);
        int end = from + length;
        int i = from;
        for (; i + LANES <= end; i += LANES) {
            FloatVector signed = load(scores, i);
            FloatVector score = signed.add(signed.abs()).mul(half);
            FloatVector energy = load(energies, i);
            FloatVector excess = score.sub(energy.mul(means));
            FloatVector varianceTerm =
                    excess.mul(excess).mul(variances).div(energy.mul(variances).add(one));
            FloatVector gain = score.add(excess).mul(means).add(varianceTerm).mul(half);
            gain.intoArray(out, i);
            max = max.blend(gain, max.lt(gain));
        }
        return Math.max(
                max.reduceLanes(VectorOperators.MAX),
                SCALAR.computeGains(scores, energies, i, end - i, mean, variance, out));
    }

    @Override
    public void biquads(
            float[] values, int first, int step, int frameCount, int channelCount, float[] k, float[] state) {
        int c = 0;
        for (; c + 2 * LANES <= channelCount; c += 2 * LANES) {
            for (int section = 0; section < 3; section++) {
                biquad(
                        values,
                        first + c,
                        step,
                        frameCount,
                        k,
                        5 * section,
                        state,
                        2 * section * channelCount + c,
                        channelCount);
            }
        }
        for (; c < channelCount; c++) {
            ScalarKernels.filterChannel(c, values, first, step, frameCount, channelCount, k, state);
        }
    }

    /** Runs one section on two vectors of channels at once, which hides the latency of the recursion. */
    private static void biquad(
            float[] values,
            int first,
            int step,
            int frameCount,
            float[] k,
            int sectionOffset,
            float[] state,
            int stateOffset,
            int stateStride) {
        FloatVector b0 = broadcast(k[sectionOffset]);
        FloatVector b1 = broadcast(k[sectionOffset + 1]);
        FloatVector b2 = broadcast(k[sectionOffset + 2]);
        FloatVector a1 = broadcast(k[sectionOffset + 3]);
        FloatVector a2 = broadcast(k[sectionOffset + 4]);
        FloatVector z1 = load(state, stateOffset);
        FloatVector z2 = load(state, stateOffset + stateStride);
        FloatVector nextZ1 = load(state, stateOffset + LANES);
        FloatVector nextZ2 = load(state, stateOffset + stateStride + LANES);
        for (int t = 0, i = first; t < frameCount; t++, i += step) {
            FloatVector x = load(values, i);
            FloatVector nextX = load(values, i + LANES);
            FloatVector y = x.fma(b0, z1);
            FloatVector nextY = nextX.fma(b0, nextZ1);
            z1 = y.fma(a1, x.fma(b1, z2));
            nextZ1 = nextY.fma(a1, nextX.fma(b1, nextZ2));
            z2 = y.fma(a2, x.mul(b2));
            nextZ2 = nextY.fma(a2, nextX.mul(b2));
            y.intoArray(values, i);
            nextY.intoArray(values, i + LANES);
        }
        z1.intoArray(state, stateOffset);
        z2.intoArray(state, stateOffset + stateStride);
        nextZ1.intoArray(state, stateOffset + LANES);
        nextZ2.intoArray(state, stateOffset + stateStride + LANES);
    }

    private static VectorShuffle<Float> createSwapShuffle(int distance) {
        int[] lanes = new int[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            lanes[lane] = (lane ^ distance) % LANES;
        }
        return VectorShuffle.fromArray(SPECIES, lanes, 0);
    }

    private static FloatVector load(float[] values, int offset) {
        return FloatVector.fromArray(SPECIES, values, offset);
    }

    private static FloatVector broadcast(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }

    @Override
    public String toString() {
        return "Vector API, " + SPECIES.vectorBitSize() + " bits";
    }
}
