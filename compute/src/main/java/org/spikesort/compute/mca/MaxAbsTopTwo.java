package org.spikesort.compute.mca;

import java.util.Arrays;
import org.spikesort.compute.kernel.VectorModule;

/** Tracks, for each dimension, the two values of largest magnitude among scaled elements, and the argmax. */
public final class MaxAbsTopTwo {
    /** The argmax of a dimension in which all values are zero. */
    public static final int NO_ELEMENT = -1;

    private static final boolean USE_VECTORS = VectorModule.tryLoad();

    final float[] largest;
    final float[] secondLargest;
    final float[] argmax;

    public MaxAbsTopTwo(int dimensionCount) {
        largest = new float[dimensionCount];
        secondLargest = new float[dimensionCount];
        argmax = new float[dimensionCount];
    }

    public void clear() {
        Arrays.fill(largest, 0);
        Arrays.fill(secondLargest, 0);
        Arrays.fill(argmax, NO_ELEMENT);
    }

    /** Adds {@code scale * element} as {@code elementIndex}. Of equal magnitudes, the earlier one ranks first. */
    public void addElement(int elementIndex, float[] element, float scale) {
        addElementFrom(
                USE_VECTORS ? VectorMaxAbsKernels.addElement(this, elementIndex, element, scale) : 0,
                elementIndex,
                element,
                scale);
    }

    void addElementFrom(int first, int elementIndex, float[] element, float scale) {
        for (int d = first; d < largest.length; d++) {
            float value = scale * element[d];
            if (Math.abs(value) > Math.abs(largest[d])) {
                secondLargest[d] = largest[d];
                largest[d] = value;
                argmax[d] = elementIndex;
            } else if (Math.abs(value) > Math.abs(secondLargest[d])) {
                secondLargest[d] = value;
            }
        }
    }

    /** Swaps the top two values of {@code dimension}; the second value belongs to {@code elementIndex}. */
    public void swapTopTwo(int dimension, int elementIndex) {
        float previousLargest = largest[dimension];
        largest[dimension] = secondLargest[dimension];
        secondLargest[dimension] = previousLargest;
        argmax[dimension] = elementIndex;
    }

    /** Returns the value of largest magnitude in each dimension, always in the same array. */
    public float[] getLargest() {
        return largest;
    }

    public float getSecondLargest(int dimension) {
        return secondLargest[dimension];
    }

    public int getArgmax(int dimension) {
        return (int) argmax[dimension];
    }
}
