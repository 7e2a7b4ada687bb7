package org.spikesort.benchmarks;

import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.spikesort.compute.kernel.Kernels;

/** Times each kernel on one thread, with its data in cache. A subclass selects the implementation by JVM flags. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public abstract class KernelBenchmarks {
    private static final int MAX_LENGTH = 4096;
    private static final int TERM_COUNT = 64;
    private static final int FRAME_COUNT = 64;
    /** All-pass sections, so that repeated filtering of the same values preserves their magnitude. */
    private static final float[] SECTIONS = {
        0.81f, -1.6f, 1, 1.6f, -0.81f, 0.5f, -1, 1, 1, -0.5f, 0.25f, 0.5f, 1, -0.5f, -0.25f
    };

    /** The output count of one call; for {@code biquads}, the channel count of each of 64 frames. At most 4096. */
    @Param({"4", "100", "2048"})
    public int length;

    private final SplittableRandom random = new SplittableRandom(1);
    private final float[] source = generateValues(FRAME_COUNT * MAX_LENGTH, -1, 1);
    private final float[] weights = generateValues(TERM_COUNT, -1, 1);
    private final float[] energies = generateValues(MAX_LENGTH, 1, 2);
    private final float[] row = generateValues(MAX_LENGTH, -1, 1);
    private final float[] out = new float[MAX_LENGTH];
    private final float[] secondOut = new float[MAX_LENGTH];
    private final float[] state = new float[6 * MAX_LENGTH];
    private final int[] offsets = random.ints(TERM_COUNT, 0, MAX_LENGTH).toArray();

    /** Runs the Vector API implementation. */
    @Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
    public static class Vector extends KernelBenchmarks {}

    /** Runs the scalar fallback, on a JVM without the Vector API. */
    @Fork(value = 1, jvmArgsAppend = "--limit-modules=java.se,jdk.unsupported")
    public static class Scalar extends KernelBenchmarks {}

    private float[] generateValues(int count, double low, double high) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) random.nextDouble(low, high);
        }
        return values;
    }

    /** Sums 64 terms, which is 128 floating-point operations per output. */
    @Benchmark
    public float[] combineRows() {
        Kernels.BEST.combineRows(out, 0, length, source, 0, offsets, weights, 0, TERM_COUNT);
        return out;
    }

    @Benchmark
    public float[] addScaled() {
        Kernels.BEST.addScaled(out, 0, length, source, 0, 0.5f);
        return out;
    }

    @Benchmark
    public float dot() {
        return Kernels.BEST.dot(source, 0, row, 0, length);
    }

    /** Scans all values, since none is above the threshold. */
    @Benchmark
    public int findFirstAbove() {
        return Kernels.BEST.findFirstAbove(source, 0, length, 2);
    }

    @Benchmark
    public float[] conditionScores() {
        Kernels.BEST.conditionScores(source, energies, row, 0.9f, 0.1f, out, secondOut, length);
        return out;
    }

    @Benchmark
    public float computeGains() {
        return Kernels.BEST.computeGains(source, energies, 0, length, 1, 0.04f, out);
    }

    @Benchmark
    public float[] biquads() {
        Kernels.BEST.biquads(source, 0, length, FRAME_COUNT, length, SECTIONS, state);
        return state;
    }
}
