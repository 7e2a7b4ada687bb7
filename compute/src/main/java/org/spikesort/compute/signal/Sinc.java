package org.spikesort.compute.signal;

/** The Lanczos-windowed sinc kernel, which interpolates a band-limited signal. */
public final class Sinc {
    /** The number of samples that the kernel covers on either side. */
    public static final int RADIUS = 4;

    private static final double WINDOW_RADIUS = RADIUS + 0.5;

    private Sinc() {}

    /** Returns the weight of a sample at {@code distance} samples from the interpolated position. */
    public static float computeWeight(double distance) {
        if (distance == Math.rint(distance) || Math.abs(distance) > RADIUS) {
            return distance == 0 ? 1 : 0;
        }
        double x = Math.PI * distance;
        return (float) (StrictMath.sin(x) / x * StrictMath.sin(x / WINDOW_RADIUS) / (x / WINDOW_RADIUS));
    }
}
