package org.spikesort.compute.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.spikesort.compute.signal.Sinc;

/** Verifies that both implementations of each kernel are bit-identical, and match its formula in double precision. */
class KernelsTest {
    private static final Kernels SCALAR = new ScalarKernels();
    private static final Kernels VECTOR = new VectorKernels();
    private static final int SIZE = 160;

    private static float[] generateGaussian(Random random, int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }

    private static double[] toDoubles(float[] values) {
        double[] wide = new double[values.length];
        Arrays.setAll(wide, i -> values[i]);
        return wide;
    }

    /** Runs a kernel on copies of {@code initial}, and compares all values, which detects writes out of range. */
    private static void assertKernelResult(double[] expected, float[] initial, BiConsumer<Kernels, float[]> kernel) {
        float[] scalar = initial.clone();
        float[] vector = initial.clone();
        kernel.accept(SCALAR, scalar);
        kernel.accept(VECTOR, vector);
        assertArrayEquals(scalar, vector);
        assertArrayEquals(expected, toDoubles(scalar), 1e-4);
    }

    @Example
    void selectsVectorKernelsWhenModuleIsLoaded() {
        assertInstanceOf(VectorKernels.class, Kernels.BEST);
    }

    @Property(tries = 150, seed = "1")
    void combineAddsWeightedRows(@ForAll long seed, @ForAll @IntRange(max = 100) int length) {
        Random random = new Random(seed);
        float[] out = generateGaussian(random, SIZE);
        float[] source = generateGaussian(random, SIZE);
        float[] weights = generateGaussian(random, 20);
        int[] offsets = random.ints(12, 0, 30).toArray();
        int outOffset = random.nextInt(SIZE - length + 1);
        int from = random.nextInt(30);
        int firstWeight = random.nextInt(8);
        int termCount = random.nextInt(13);
        double[] expected = toDoubles(out);
        for (int i = 0; i < length; i++) {
            for (int k = 0; k < termCount; k++) {
                expected[outOffset + i] += (double) weights[firstWeight + k] * source[from + offsets[k] + i];
            }
        }
        assertKernelResult(
                expected,
                out,
                (k, a) -> k.combineRows(a, outOffset, length, source, from, offsets, weights, firstWeight, termCount));
    }

    @Property(tries = 150, seed = "2")
    void addScaledAndDotMatchPlainSums(@ForAll long seed, @ForAll @IntRange(max = 100) int length) {
        Random random = new Random(seed);
        float[] out = generateGaussian(random, SIZE);
        float[] source = generateGaussian(random, SIZE);
        int outOffset = random.nextInt(SIZE - length + 1);
        int from = random.nextInt(SIZE - length + 1);
        float scale = (float) random.nextGaussian();
        double[] expected = toDoubles(out);
        double dot = 0;
        for (int i = 0; i < length; i++) {
            expected[outOffset + i] += (double) scale * source[from + i];
            dot += (double) out[outOffset + i] * source[from + i];
        }
        assertKernelResult(expected, out, (k, a) -> k.addScaled(a, outOffset, length, source, from, scale));
        assertKernelResult(
                new double[] {dot}, new float[1], (k, a) -> a[0] = k.dot(out, outOffset, source, from, length));
    }

    @Property(tries = 150, seed = "3")
    void findsFirstMagnitudeAboveThreshold(@ForAll long seed, @ForAll @IntRange(max = 100) int length) {
        Random random = new Random(seed);
        float[] values = generateGaussian(random, SIZE);
        int from = random.nextInt(SIZE - length + 1);
        // One value equals the threshold, and does not exceed it.
        float threshold = 1.5f + random.nextFloat();
        values[random.nextInt(SIZE)] = threshold;
        int expected = from;
        while (expected < from + length && -threshold <= values[expected] && values[expected] <= threshold) {
            expected++;
        }
        assertEquals(expected, SCALAR.findFirstAbove(values, from, from + length, threshold));
        assertEquals(expected, VECTOR.findFirstAbove(values, from, from + length, threshold));
    }

    @Property(tries = 100, seed = "4")
    void conditionScoresSubtractsRow(@ForAll long seed, @ForAll @IntRange(max = 100) int length) {
        Random random = new Random(seed);
        float[] scores = generateGaussian(random, SIZE);
        float[] energies = generateGaussian(random, SIZE);
        float[] row = generateGaussian(random, SIZE);
        float value = random.nextFloat();
        float shrinkage = random.nextFloat();
        double[] newScores = new double[SIZE];
        double[] newEnergies = new double[SIZE];
        for (int i = 0; i < length; i++) {
            newScores[i] = scores[i] - (double) value * row[i];
            newEnergies[i] = energies[i] - (double) shrinkage * row[i] * row[i];
        }
        float[] zeros = new float[SIZE];
        assertKernelResult(
                newScores,
                zeros,
                (k, a) -> k.conditionScores(scores, energies, row, value, shrinkage, a, zeros.clone(), length));
        assertKernelResult(
                newEnergies,
                zeros,
                (k, a) -> k.conditionScores(scores, energies, row, value, shrinkage, zeros.clone(), a, length));
    }

    @Property(tries = 100, seed = "5")
    void gainsMatchMaximumOverAmplitude(@ForAll long seed, @ForAll @IntRange(min = 1, max = 100) int length) {
        Random random = new Random(seed);
        float[] scores = generateGaussian(random, SIZE);
        float[] energies = new float[SIZE];
        int from = random.nextInt(SIZE - length + 1);
        float mean = 0.5f + random.nextFloat();
        float variance = 0.01f + random.nextFloat();
        // The last index holds the returned maximum.
        double[] expected = new double[SIZE + 1];
        expected[SIZE] = Double.NEGATIVE_INFINITY;
        for (int i = from; i < from + length; i++) {
            energies[i] = 5 * random.nextFloat();
            double score = Math.max(0, scores[i]);
            double a = (score + (double) mean / variance) / (energies[i] + 1.0 / variance);
            expected[i] = a * score - a * a * energies[i] / 2 - (a - mean) * (a - mean) / (2 * variance);
            expected[SIZE] = Math.max(expected[SIZE], expected[i]);
        }
        assertKernelResult(
                expected,
                new float[SIZE + 1],
                (k, a) -> a[SIZE] = k.computeGains(scores, energies, from, length, mean, variance, a));
    }

    @Property(tries = 60, seed = "6")
    void biquadsFollowTheDifferenceEquationAcrossCalls(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 27) int channelCount, @ForAll boolean backwards) {
        Random random = new Random(seed);
        int frameCount = 1 + random.nextInt(30);
        int splitFrame = random.nextInt(frameCount + 1);
        int first = backwards ? (frameCount - 1) * channelCount : 0;
        int step = backwards ? -channelCount : channelCount;
        float[] values = generateGaussian(random, frameCount * channelCount);
        float[] sections = new float[15];
        for (int i = 0; i < sections.length; i++) {
            sections[i] = random.nextFloat() - 0.5f;
        }
        double[] expected = toDoubles(values);
        for (int s = 0; s < sections.length; s += 5) {
            double[] in = expected.clone();
            for (int t = 0; t < frameCount; t++) {
                for (int i = first + t * step; i < first + t * step + channelCount; i++) {
                    expected[i] = sections[s] * in[i];
                    for (int lag = 1; lag <= Math.min(2, t); lag++) {
                        expected[i] += sections[s + lag] * in[i - lag * step]
                                + sections[s + 2 + lag] * expected[i - lag * step];
                    }
                }
            }
        }
        assertKernelResult(expected, values, (k, a) -> {
            float[] state = new float[6 * channelCount];
            k.biquads(a, first, step, splitFrame, channelCount, sections, state);
            k.biquads(a, first + splitFrame * step, step, frameCount - splitFrame, channelCount, sections, state);
        });
    }

    @Property(tries = 100, seed = "7")
    void sincInterpolatesSine(@ForAll long seed) {
        Random random = new Random(seed);
        double position = random.nextDouble();
        double radians = random.nextDouble() * Math.PI / 2;
        double interpolated = 0;
        for (int t = -Sinc.RADIUS - 1; t <= Sinc.RADIUS + 1; t++) {
            interpolated += Sinc.computeWeight(t - position) * Math.sin(radians * t + 1);
        }
        assertEquals(Math.sin(radians * position + 1), interpolated, 0.02);
    }
}
