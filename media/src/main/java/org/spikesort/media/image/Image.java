package org.spikesort.media.image;

import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A greyscale or RGB image.
 *
 * @param planes grey, or red, green and blue; each row-major from the top, with 0 for black and 1 for white
 * @param alpha each pixel's opacity from 0 to 1, or null if the file has no alpha channel
 * @param bits the bit depth in a file: 8 or 16
 */
public record Image(int width, int height, float[][] planes, float @Nullable [] alpha, int bits) {
    /** Creates an opaque 8-bit greyscale image. */
    public static Image createGrey(int width, int height, float[] values) {
        return new Image(width, height, new float[][] {values}, null, 8);
    }

    /** Returns the integer level of white at this bit depth. */
    public int getMaxLevel() {
        return (1 << bits) - 1;
    }

    /** Returns an image with {@code newPlanes}, and this one's size, alpha and bit depth. */
    public Image withPlanes(float[][] newPlanes) {
        return new Image(width, height, newPlanes, alpha, bits);
    }

    /**
     * Returns a copy with white Gaussian noise of standard deviation {@code sigma}, quantised and clipped as in a file.
     */
    public Image withNoise(double sigma, Random random) {
        float[][] noisy = new float[planes.length][width * height];
        for (int c = 0; c < planes.length; c++) {
            for (int i = 0; i < width * height; i++) {
                noisy[c][i] = quantiseValue(planes[c][i] + sigma * random.nextGaussian()) / (float) getMaxLevel();
            }
        }
        return withPlanes(noisy);
    }

    /** Clips {@code value} to [0, 1] and rounds it to an integer level at this bit depth. */
    int quantiseValue(double value) {
        return (int) Math.round(Math.clamp(value, 0, 1) * getMaxLevel());
    }

    /** Returns the RMS contrast: the standard deviation of the values around the mean of their plane. */
    public double computeContrast() {
        double variance = 0;
        for (float[] plane : planes) {
            double mean =
                    IntStream.range(0, plane.length).mapToDouble(i -> plane[i]).sum() / plane.length;
            for (float value : plane) {
                variance += (value - mean) * (value - mean) / plane.length;
            }
        }
        return Math.sqrt(variance / planes.length);
    }

    /** Returns the peak signal-to-noise ratio in dB of this image, clipped to [0, 1], against {@code truth}. */
    public double computePsnr(Image truth) {
        double squaredError = 0;
        for (int c = 0; c < planes.length; c++) {
            for (int i = 0; i < width * height; i++) {
                double error = Math.clamp(planes[c][i], 0, 1) - truth.planes[c][i];
                squaredError += error * error;
            }
        }
        return -10 * Math.log10(squaredError / planes.length / width / height);
    }

    /** Returns each pixel's luma, with the weights of ITU-R BT.601. The array may be shared: do not modify it. */
    public float[] computeLuma() {
        if (planes.length == 1) {
            return planes[0];
        }
        float[] luma = new float[width * height];
        for (int i = 0; i < luma.length; i++) {
            luma[i] = 0.299f * planes[0][i] + 0.587f * planes[1][i] + 0.114f * planes[2][i];
        }
        return luma;
    }
}
