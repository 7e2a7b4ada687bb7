package org.spikesort.media.image;

import java.util.Arrays;
import java.util.Random;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;

/**
 * Fills in missing pixels, with a model that is learned from the known ones. It starts from a smooth interpolation,
 * denoises with a decreasing noise standard deviation, and after each round corrects towards the known pixels.
 */
public final class Inpainter {
    private static final int ROUND_COUNT = 16;
    private static final int COMPONENT_COUNT = 30;
    private static final int STRIDE = 4;
    /** The noise standard deviations of the first and the last round, as fractions of the image's RMS contrast. */
    private static final double INITIAL_NOISE_FRACTION = 0.35;

    private static final double FINAL_NOISE_FRACTION = 0.05;
    /** Known pixels may be few, so their correction is over-relaxed, and missing pixels are updated with momentum. */
    private static final float OVER_RELAXATION = 1.8f;

    private static final float MOMENTUM = 0.5f;

    private Inpainter() {}

    /**
     * Returns the pixels that {@code mask} marks as missing: those above 1/16 of its maximum, which includes soft
     * edges.
     */
    public static boolean[] findMissingPixels(Image mask, Image image) {
        if (mask.width() != image.width() || mask.height() != image.height()) {
            throw new BadInputException("The mask has " + mask.width() + " x " + mask.height()
                    + " pixels, but the image has " + image.width() + " x " + image.height() + ". They must be equal.");
        }
        float[] maskValues = mask.computeLuma().clone();
        float[] alpha = mask.alpha();
        float maxValue = 0;
        for (int i = 0; i < maskValues.length; i++) {
            maskValues[i] *= alpha == null ? 1 : alpha[i];
            maxValue = Math.max(maxValue, maskValues[i]);
        }
        if (maxValue == 0) {
            throw new BadInputException("The mask is all black, so no pixel is lost. Paint the lost pixels white.");
        }
        boolean[] missing = new boolean[maskValues.length];
        for (int i = 0; i < maskValues.length; i++) {
            missing[i] = maskValues[i] > maxValue / 16;
        }
        return missing;
    }

    /** Fills in the {@code missing} pixels, ignoring their values. The result does not depend on {@code runner}. */
    public static Image inpaint(Image image, boolean[] missing, long seed, Runner runner, Progress progress) {
        GroupFilter.requireMinimumSize(image);
        Image masked = maskPixels(image, missing);
        PatchGeometry patches = PatchGeometry.of(image, image.planes().length == 1 ? 9 : 7);
        int[] corners = Arrays.stream(patches.createGrid(STRIDE))
                .filter(corner -> patches.overlapsMask(corner, missing))
                .toArray();
        float[][] estimate = new float[image.planes().length][];
        Arrays.setAll(estimate, c -> MultiscaleInterpolator.interpolatePlane(masked.planes()[c], image.width()));
        double contrast = image.withPlanes(estimate).computeContrast();
        float[][] filterInput = Arrays.stream(estimate).map(float[]::clone).toArray(float[][]::new);
        GroupFilter filter = new GroupFilter(patches, COMPONENT_COUNT, new Random(seed), runner);
        for (int round = 0; round < ROUND_COUNT && corners.length > 0 && contrast > 0; round++) {
            progress.update("inpainting", round, ROUND_COUNT);
            double noise = INITIAL_NOISE_FRACTION
                    * StrictMath.pow(FINAL_NOISE_FRACTION / INITIAL_NOISE_FRACTION, round / (ROUND_COUNT - 1.0));
            float[][] next = filter.denoisePatches(filterInput, noise * contrast, corners);
            for (int c = 0; c < next.length; c++) {
                for (int i = 0; i < missing.length; i++) {
                    float value = next[c][i];
                    float known = image.planes()[c][i];
                    filterInput[c][i] = value
                            + (missing[i] ? MOMENTUM * (value - estimate[c][i]) : OVER_RELAXATION * (known - value));
                    estimate[c][i] = missing[i] ? value : known;
                }
            }
        }
        return image.withPlanes(estimate);
    }

    /** Returns a copy of {@code image} with NaN in its {@code missing} pixels. */
    public static Image maskPixels(Image image, boolean[] missing) {
        float[][] planes = Arrays.stream(image.planes()).map(float[]::clone).toArray(float[][]::new);
        boolean anyKnown = false;
        for (int i = 0; i < missing.length; i++) {
            anyKnown |= !missing[i];
            for (int c = 0; c < planes.length && missing[i]; c++) {
                planes[c][i] = Float.NaN;
            }
        }
        if (!anyKnown) {
            throw new BadInputException("The mask marks every pixel as lost. Paint the known pixels black.");
        }
        return image.withPlanes(planes);
    }
}
