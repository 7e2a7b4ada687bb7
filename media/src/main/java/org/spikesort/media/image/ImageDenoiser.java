package org.spikesort.media.image;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;

/** Removes white Gaussian noise from an image, with a model that is learned from that image alone. */
public final class ImageDenoiser {
    /**
     * The parameters of one denoising round.
     *
     * @param feedback the fraction of the residual that is added back first, to recover lost detail
     * @param noiseFraction the noise standard deviation that the round assumes, as a fraction of the input image's
     * @param sideIncrement the number of pixels added to the initial patch side
     * @param stride the stride between reference patches, in pixels
     */
    private record Round(double feedback, double noiseFraction, int sideIncrement, int stride) {}

    /** Removing the noise gradually preserves more detail than a single pass. */
    private static final List<Round> ROUNDS = List.of(
            new Round(1, 0.8, 0, 4),
            new Round(0.3, 0.59, 1, 4),
            new Round(0.25, 0.44, 2, 4),
            new Round(0.2, 0.33, 3, 4),
            new Round(0.15, 0.26, 4, 4),
            new Round(0.1, 0.19, 0, 3),
            new Round(0.1, 0.17, 2, 3));

    private static final int COMPONENT_COUNT = 150;

    private ImageDenoiser() {}

    /** Validates a noise standard deviation given in integer {@code levels}, and converts it for {@link #denoise}. */
    public static double normaliseSigma(Image image, double levels) {
        if (!(levels >= 1 && levels <= image.getMaxLevel())) {
            throw new BadInputException(
                    "--sigma is " + levels + ", but counts this image's levels, so it must be from 1 to "
                            + image.getMaxLevel() + ". Leave it out to have it estimated.");
        }
        return levels / image.getMaxLevel();
    }

    /**
     * Denoises an image. The result does not depend on {@code runner}.
     *
     * @param sigma the noise standard deviation before clipping, where white is 1; {@link ImageNoiseEstimator}
     *     estimates it
     */
    public static Image denoise(Image noisy, double sigma, long seed, Runner runner, Progress progress) {
        GroupFilter.requireMinimumSize(noisy);
        // Noise below a quarter of a level vanishes in the file's quantisation.
        if (sigma * noisy.getMaxLevel() < 0.25) {
            return noisy;
        }
        int initialSide = chooseInitialPatchSide(noisy, sigma);
        Random random = new Random(seed);
        float[][] estimate = new float[noisy.planes().length][];
        Arrays.setAll(estimate, c -> GaussianBlur.blurPlane(noisy.planes()[c], noisy.width(), 1));
        for (Round round : ROUNDS) {
            progress.update("denoising", ROUNDS.indexOf(round), ROUNDS.size());
            for (int c = 0; c < estimate.length; c++) {
                addResidual(estimate[c], noisy.planes()[c], sigma, round.feedback);
            }
            int side = initialSide + round.sideIncrement;
            // With three planes, a smaller patch has about as many values.
            PatchGeometry patches = PatchGeometry.of(noisy, estimate.length == 1 ? side : (2 * side + 4) / 3);
            estimate = new GroupFilter(patches, COMPONENT_COUNT, random, runner)
                    .denoisePatches(
                            estimate,
                            round.noiseFraction * sigma,
                            patches.createGrid(Math.min(round.stride, patches.side() - 1)));
        }
        return noisy.withPlanes(estimate);
    }

    private static void addResidual(float[] estimate, float[] noisy, double sigma, double fraction) {
        for (int i = 0; i < estimate.length; i++) {
            estimate[i] += (float)
                    (fraction * (CensoredGaussian.estimateUnclipped(noisy[i], estimate[i], sigma) - estimate[i]));
        }
    }

    /** Returns a patch side that grows with the noise's fraction of the high-pass power, to expose enough structure. */
    private static int chooseInitialPatchSide(Image noisy, double sigma) {
        double power = 0;
        for (float[] plane : noisy.planes()) {
            float[] smooth = GaussianBlur.blurPlane(plane, noisy.width(), 4);
            for (int i = 0; i < plane.length; i++) {
                power += (double) (plane[i] - smooth[i]) * (plane[i] - smooth[i]) / plane.length;
            }
        }
        double noiseFraction = Math.min(1, sigma * sigma * noisy.planes().length / power);
        return (int) Math.max(4, Math.round(2 + 6 * noiseFraction));
    }
}
