package org.spikesort.media.image;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.models.linear.PrincipalAxes;

/**
 * Estimates the standard deviation of white noise in an image. In low-variance patches the scene occupies a few
 * principal axes and the noise all of them, so the many small eigenvalues estimate the noise variance.
 */
public final class ImageNoiseEstimator {
    private static final int MAX_PATCHES = 60_000;
    private static final int INTENSITY_QUANTILE_COUNT = 64;
    private static final int PASSES = 3;
    /** Pure noise rarely gives a patch this multiple of its variance, so excluding such patches adds no bias. */
    private static final double MAX_VARIANCE_RATIO = 2.5;

    private static final double MIN_PATCH_FRACTION = 0.2;

    private record Patch(int corner, double variance) {}

    private ImageNoiseEstimator() {}

    /** Returns the noise standard deviation before clipping, where white is 1. */
    public static double estimateSigma(Image image) {
        GroupFilter.requireMinimumSize(image);
        int pixels = image.width() * image.height();
        PatchGeometry patches = PatchGeometry.of(image, pixels < 64 * 64 ? 4 : 7);
        // A constant patch is a border or is saturated, and is uninformative about the noise elsewhere.
        Patch[] sortedPatches = Arrays.stream(
                        pixels < MAX_PATCHES
                                ? patches.createGrid(1)
                                : patches.sampleCorners(MAX_PATCHES, new Random(0)))
                .mapToObj(corner -> measurePatch(patches, image, corner))
                .filter(patch -> patch.variance > 1e-13)
                .sorted(Comparator.comparingDouble(Patch::variance))
                .toArray(Patch[]::new);
        double sigma = sortedPatches.length == 0 ? 0 : 1;
        for (int pass = 0; pass < PASSES && sigma > 0; pass++) {
            double maxVariance = MAX_VARIANCE_RATIO * sigma * sigma;
            long lowVarianceCount = Arrays.stream(sortedPatches)
                    .filter(patch -> patch.variance < maxVariance)
                    .count();
            Patch[] kept = Arrays.copyOf(sortedPatches, (int)
                    Math.max(lowVarianceCount, (long) Math.ceil(MIN_PATCH_FRACTION * sortedPatches.length)));
            Matrix sample = patches.extractPatches(
                    image.planes(), Arrays.stream(kept).mapToInt(Patch::corner).toArray());
            double[] intensities = computeIntensityQuantiles(sample.values(), patches.side() * patches.side());
            sigma = correctForClipping(
                    estimateNoiseVariance(PrincipalAxes.of(sample).variances()), intensities);
        }
        return sigma;
    }

    private static Patch measurePatch(PatchGeometry patches, Image image, int corner) {
        float[] values =
                patches.extractPatches(image.planes(), new int[] {corner}).values();
        for (int first = 0, blockLength = patches.side() * patches.side();
                first < values.length;
                first += blockLength) {
            PatchGeometry.removeMean(values, first, blockLength);
        }
        return new Patch(corner, Kernels.BEST.dot(values, 0, values, 0, values.length) / values.length);
    }

    /** Returns the mean of the longest tail of the {@code descending} eigenvalues whose median is at least its mean. */
    private static double estimateNoiseVariance(double[] descending) {
        for (int first = 0; ; first++) {
            double mean = Arrays.stream(descending, first, descending.length)
                    .average()
                    .orElse(0);
            if (first == descending.length - 1 || descending[(first + descending.length - 1) / 2] >= mean) {
                return mean;
            }
        }
    }

    /** Returns evenly spaced quantiles of the means of consecutive blocks of {@code blockLength} values. */
    private static double[] computeIntensityQuantiles(float[] values, int blockLength) {
        double[] means = IntStream.range(0, values.length / blockLength)
                .mapToDouble(r -> IntStream.range(r * blockLength, (r + 1) * blockLength)
                                .mapToDouble(i -> values[i])
                                .sum()
                        / blockLength)
                .sorted()
                .toArray();
        return IntStream.range(0, INTENSITY_QUANTILE_COUNT)
                .mapToDouble(rank -> means[(int) ((rank + 0.5) * means.length / INTENSITY_QUANTILE_COUNT)])
                .toArray();
    }

    /**
     * Solves for the standard deviation that leaves {@code variance} after clipping, averaged over {@code intensities}.
     */
    private static double correctForClipping(double variance, double[] intensities) {
        double sigma = Math.sqrt(variance);
        for (int iteration = 0; iteration < 12 && sigma > 0 && sigma < 1; iteration++) {
            double expected = 0;
            for (double intensity : intensities) {
                expected += CensoredGaussian.computeVariance(intensity, sigma) / intensities.length;
            }
            sigma *= Math.sqrt(variance / Math.max(expected, Double.MIN_NORMAL));
        }
        return Math.min(1, sigma);
    }
}
