package org.spikesort.media.image;

/** Fills missing pixels by biharmonic interpolation, from coarse to fine, so that holes of any size are filled. */
final class MultiscaleInterpolator {
    private static final int SWEEPS = 20;
    private static final double BLUR_SIGMA = 0.8;

    private MultiscaleInterpolator() {}

    /** Returns a copy of {@code plane} with each NaN interpolated. At least one pixel must be known. */
    static float[] interpolatePlane(float[] plane, int width) {
        float[] filled = plane.clone();
        if (plane.length == 1) {
            return filled;
        }
        int halfWidth = (width + 1) / 2;
        float[] coarse = interpolatePlane(downsamplePlane(plane, width), halfWidth);
        for (int i = 0; i < plane.length; i++) {
            filled[i] = Float.isNaN(plane[i]) ? coarse[i / width / 2 * halfWidth + i % width / 2] : plane[i];
        }
        // Identity minus blur approximates a Laplacian, so at the fixed point the bi-Laplacian is zero.
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            float[] blurred = GaussianBlur.blurPlane(filled, width, BLUR_SIGMA);
            float[] blurredTwice = GaussianBlur.blurPlane(blurred, width, BLUR_SIGMA);
            for (int i = 0; i < plane.length; i++) {
                filled[i] = Float.isNaN(plane[i]) ? 2 * blurred[i] - blurredTwice[i] : plane[i];
            }
        }
        return filled;
    }

    /** Returns the mean of the known pixels in each 2 x 2 block, or NaN if it has none. */
    private static float[] downsamplePlane(float[] plane, int width) {
        int halfWidth = (width + 1) / 2;
        float[] sums = new float[halfWidth * ((plane.length / width + 1) / 2)];
        int[] counts = new int[sums.length];
        for (int i = 0; i < plane.length; i++) {
            if (!Float.isNaN(plane[i])) {
                int blockIndex = i / width / 2 * halfWidth + i % width / 2;
                sums[blockIndex] += plane[i];
                counts[blockIndex]++;
            }
        }
        for (int i = 0; i < sums.length; i++) {
            sums[i] /= counts[i];
        }
        return sums;
    }
}
