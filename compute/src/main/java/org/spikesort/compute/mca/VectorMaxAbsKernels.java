package org.spikesort.compute.mca;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;
import org.spikesort.compute.kernel.VectorKernels;

/** The loops of {@link MaxAbsScorer} and {@link MaxAbsTopTwo} on the Vector API. */
final class VectorMaxAbsKernels {
    private static final VectorSpecies<Float> SPECIES = VectorKernels.SPECIES;

    private VectorMaxAbsKernels() {}

    static void computeSums(MaxAbsScorer scorer, float[] point, float[] mean, int[] dimensions, int count) {
        for (int first = 0; first < scorer.width; first += SPECIES.length()) {
            computeSums(scorer, first, point, mean, dimensions, count);
        }
    }

    private static void computeSums(
            MaxAbsScorer scorer, int first, float[] point, float[] mean, int[] dimensions, int count) {
        FloatVector zero = FloatVector.zero(SPECIES);
        FloatVector scales = FloatVector.fromArray(SPECIES, scorer.scales, first);
        FloatVector scores = zero;
        FloatVector energies = zero;
        FloatVector excessErrors = zero;
        for (int i = 0; i < count; i++) {
            int d = dimensions[i];
            FloatVector values = FloatVector.fromArray(SPECIES, scorer.table, d * scorer.width + first);
            VectorMask<Float> exceeds =
                    broadcast(Math.abs(mean[d])).lt(values.mul(scales).abs());
            FloatVector selected = zero.blend(values, exceeds);
            scores = scores.add(selected.mul(broadcast(point[d])));
            energies = energies.add(selected.mul(selected));
            excessErrors = excessErrors.add(zero.blend(broadcast(mean[d] * (mean[d] - 2 * point[d])), exceeds));
        }
        scores.intoArray(scorer.scores, first);
        energies.intoArray(scorer.energies, first);
        excessErrors.intoArray(scorer.excessErrors, first);
    }

    /** Processes whole vectors, and returns the first dimension that remains. */
    static int addElement(MaxAbsTopTwo topTwo, int elementIndex, float[] element, float scale) {
        FloatVector scales = broadcast(scale);
        FloatVector elementIndices = broadcast(elementIndex);
        int d = 0;
        for (; d + SPECIES.length() <= element.length; d += SPECIES.length()) {
            FloatVector values = FloatVector.fromArray(SPECIES, element, d).mul(scales);
            FloatVector largest = FloatVector.fromArray(SPECIES, topTwo.largest, d);
            FloatVector secondLargest = FloatVector.fromArray(SPECIES, topTwo.secondLargest, d);
            FloatVector magnitudes = values.abs();
            VectorMask<Float> exceeds = largest.abs().lt(magnitudes);
            secondLargest
                    .blend(values, secondLargest.abs().lt(magnitudes))
                    .blend(largest, exceeds)
                    .intoArray(topTwo.secondLargest, d);
            largest.blend(values, exceeds).intoArray(topTwo.largest, d);
            FloatVector.fromArray(SPECIES, topTwo.argmax, d)
                    .blend(elementIndices, exceeds)
                    .intoArray(topTwo.argmax, d);
        }
        return d;
    }

    private static FloatVector broadcast(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }
}
