package org.spikesort.media.image;

import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;

/** Gaussian blur, truncated at four standard deviations, with reflection at the image boundaries. */
final class GaussianBlur {
    private GaussianBlur() {}

    static float[] blurPlane(float[] plane, int width, double sigma) {
        int radius = (int) (4 * sigma + 0.5);
        double[] kernel = new double[2 * radius + 1];
        Arrays.setAll(kernel, i -> StrictMath.exp(-0.5 * (i - radius) * (i - radius) / (sigma * sigma)));
        double sum = Arrays.stream(kernel).sum();
        float[] weights = new float[kernel.length];
        for (int i = 0; i < kernel.length; i++) {
            weights[i] = (float) (kernel[i] / sum);
        }
        return convolveAndTranspose(convolveAndTranspose(plane, width, weights), plane.length / width, weights);
    }

    /** Convolves each column of {@code plane} with {@code weights}, and returns the transposed result. */
    private static float[] convolveAndTranspose(float[] plane, int width, float[] weights) {
        int height = plane.length / width;
        float[] transposed = new float[plane.length];
        float[] row = new float[width];
        int[] offsets = new int[weights.length];
        for (int y = 0; y < height; y++) {
            for (int i = 0; i < offsets.length; i++) {
                int folded = Math.floorMod(y + i - weights.length / 2, 2 * height);
                offsets[i] = width * Math.min(folded, 2 * height - 1 - folded);
            }
            Arrays.fill(row, 0);
            Kernels.BEST.combineRows(row, 0, width, plane, 0, offsets, weights, 0, weights.length);
            for (int x = 0; x < width; x++) {
                transposed[x * height + y] = row[x];
            }
        }
        return transposed;
    }
}
