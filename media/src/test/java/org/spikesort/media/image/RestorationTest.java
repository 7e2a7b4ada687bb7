package org.spikesort.media.image;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.gsc.Gsc;
import org.spikesort.models.sparse.Fitter;

class RestorationTest {
    private static final Runner RUNNER = Runner.threads(2);

    /** Creates stripes next to a disc on a uniform background, with values from 0 to {@code white}. */
    private static Image createScene(int width, int height, int colours, double white) {
        float[][] planes = new float[colours][width * height];
        for (int c = 0; c < colours; c++) {
            for (int i = 0; i < width * height; i++) {
                int x = i % width;
                int y = i / width;
                double disc = Math.hypot(x - 0.75 * width, y - 0.5 * height) < width / 6.0 ? 0.9 - 0.3 * c : 0.05;
                planes[c][i] = (float) (white * (x < width / 2 ? 0.5 + 0.4 * Math.sin(0.6 * x + 0.3 * y + c) : disc));
            }
        }
        return new Image(width, height, planes, null, 16);
    }

    @ParameterizedTest
    @CsvSource({"15,34.3", "25,32.1", "50,29.8"})
    void denoisesHouseImageWithEstimatedSigma(int sigma, double minPsnr) {
        Path file = Path.of(System.getProperty("spikesort.data"), "models", "house.png");
        assumeTrue(Files.exists(file));
        Image clean = ImageFiles.read(file);
        Image noisy = clean.withNoise(sigma / 255.0, new Random(0));
        double psnr = ImageDenoiser.denoise(noisy, ImageNoiseEstimator.estimateSigma(noisy), 0, RUNNER, Progress.NONE)
                .computePsnr(clean);
        assertTrue(psnr >= minPsnr, psnr + " dB");
    }

    @ParameterizedTest
    @CsvSource({"1,1,0.02", "1,1,0.2", "3,1,0.1", "1,0.2,0.2", "1,0.01,0.001"})
    void estimatesSigmaDespiteClipping(int colours, double white, double sigma) {
        Image noisy = createScene(160, 120, colours, white).withNoise(sigma, new Random(1));
        assertEquals(1, ImageNoiseEstimator.estimateSigma(noisy) / sigma, 0.08);
    }

    @ParameterizedTest
    @CsvSource({"1,1", "3,1", "1,0.01"})
    void denoisingCorrectsClippingBiasOnAnyThreadCount(int colours, double white) {
        Image clean = createScene(61, 47, colours, white);
        Image noisy = clean.withNoise(0.15 * white, new Random(1));
        Image denoised = ImageDenoiser.denoise(noisy, 0.15 * white, 0, RUNNER, Progress.NONE);
        assertTrue(
                denoised.computePsnr(clean) > noisy.computePsnr(clean) + 9,
                denoised.computePsnr(clean) - noisy.computePsnr(clean) + " dB");
        double background = IntStream.range(0, 6 * 20)
                .mapToDouble(i -> denoised.planes()[0][i / 20 * 61 + 40 + i % 20])
                .average()
                .orElseThrow();
        assertEquals(0.05, background / white, 0.025); // Uncorrected clipping would bias it to 0.088.
        assertArrayEquals(
                denoised.planes(),
                ImageDenoiser.denoise(noisy, 0.15 * white, 0, Runner.threads(1), Progress.NONE)
                        .planes());
    }

    @ParameterizedTest
    @CsvSource({"1,0.8", "3,0.6"})
    void inpaintingOutperformsInterpolationAndIgnoresMaskedValues(int colours, double missingFraction) {
        Image clean = createScene(64, 50, colours, 1);
        Random random = new Random(1);
        boolean[] missing = new boolean[64 * 50];
        IntStream.range(0, missing.length).forEach(i -> missing[i] = random.nextDouble() < missingFraction);
        Image masked = Inpainter.maskPixels(clean, missing);
        Image filled = Inpainter.inpaint(masked, missing, 0, RUNNER, Progress.NONE);
        Image smooth = clean.withPlanes(Arrays.stream(masked.planes())
                .map(plane -> MultiscaleInterpolator.interpolatePlane(plane, 64))
                .toArray(float[][]::new));
        assertTrue(
                filled.computePsnr(clean) > smooth.computePsnr(clean) + 1,
                filled.computePsnr(clean) - smooth.computePsnr(clean) + " dB");
        assertArrayEquals(masked.planes(), Inpainter.maskPixels(filled, missing).planes());
        assertArrayEquals(
                filled.planes(),
                Inpainter.inpaint(clean, missing, 0, Runner.threads(1), Progress.NONE)
                        .planes());
    }

    @Test
    void sparseModelInpaintsAndEstimatesSigma() {
        // Two elements span all patches of stripes.
        PatchGeometry leftHalf = new PatchGeometry(80, 40, 1, 40);
        Image clean = Image.createGrey(
                40,
                40,
                leftHalf.extractPatches(createScene(80, 40, 1, 1).planes(), new int[] {0})
                        .values());
        Image noisy = clean.withNoise(0.04, new Random(1));
        boolean[] missing = new boolean[40 * 40];
        new Random(2).ints(300, 0, missing.length).forEach(i -> missing[i] = true);
        Fitter fitter = new Fitter(new Truncation(6, 4, 1), 0, RUNNER, Progress.NONE);
        SparseRestorer.Restored restored =
                new SparseRestorer(Gsc.of(16), fitter, 5, 1500, 15).restore(Inpainter.maskPixels(noisy, missing));
        Image smooth = Image.createGrey(
                40,
                40,
                MultiscaleInterpolator.interpolatePlane(
                        Inpainter.maskPixels(noisy, missing).computeLuma(), 40));
        double gain = restored.image().computePsnr(clean) - smooth.computePsnr(clean);
        assertTrue(gain > 3, gain + " dB");
        assertEquals(0.04, restored.model().sigma(), 0.015);
    }

    @Test
    void preservesConstantImageOfMinimumSize() {
        float[] values = new float[16 * 16];
        Arrays.fill(values, 0.4f);
        Image blank = Image.createGrey(16, 16, values);
        boolean[] missing = new boolean[values.length];
        Arrays.fill(missing, 1, missing.length, true);
        assertEquals(0, ImageNoiseEstimator.estimateSigma(blank), 1e-4);
        assertArrayEquals(
                values,
                ImageDenoiser.denoise(blank, 0.1, 0, RUNNER, Progress.NONE).computeLuma(),
                1e-5f);
        assertArrayEquals(
                values,
                Inpainter.inpaint(blank, missing, 0, RUNNER, Progress.NONE).computeLuma(),
                1e-3f);
    }

    @Test
    void groupsNearestPatches() {
        Image image = createScene(20, 18, 3, 1).withNoise(0.1, new Random(1));
        PatchGeometry patches = PatchGeometry.of(image, 5);
        BlockMatcher matcher = new BlockMatcher(patches, image.planes());
        for (int corner : patches.createGrid(6)) {
            int[] nearest = Arrays.stream(patches.createGrid(1))
                    .boxed()
                    .sorted(Comparator.comparingDouble(other -> {
                        float[] both = patches.extractPatches(image.planes(), new int[] {corner, other})
                                .values();
                        return IntStream.range(0, 75)
                                .mapToDouble(d -> Math.pow(both[d] - both[75 + d], 2))
                                .sum();
                    }))
                    .limit(7)
                    .mapToInt(other -> other)
                    .toArray();
            assertArrayEquals(nearest, matcher.findGroups(new int[] {corner}, 7));
        }
    }
}
