package org.spikesort.experiments.image;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.BadInputException;
import org.spikesort.io.text.Json;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageFiles;

/** Runs the four image experiments end to end at a minimal size. */
class ImageExperimentsTest {
    private static final int SIDE = 32;
    private static final ExperimentSize TINY = new ExperimentSize(4, 500, 8, 9);

    @TempDir
    Path directory;

    /** Returns a request for an image of oblique sinusoidal stripes with amplitude {@code contrast} around 0.5. */
    private Experiment.Request createStripesRequest(double contrast) {
        float[] values = new float[SIDE * SIDE];
        for (int i = 0; i < values.length; i++) {
            int row = i / SIDE;
            values[i] = (float) (0.5 + contrast * Math.sin(0.5 * (i % SIDE) + 0.3 * row));
        }
        ImageFiles.write(Image.createGrey(SIDE, SIDE, values), directory.resolve("in.png"));
        return Experiment.Request.of(Runner.threads(2), directory.resolve("in.png"));
    }

    private Json writeAndReadResult(Outcome outcome) throws IOException {
        Path out = directory.resolve("out");
        outcome.write(out, false);
        for (String figure : outcome.files().keySet()) {
            assertTrue(ImageIO.read(out.resolve(figure).toFile()).getHeight() > 100, figure);
        }
        return Json.read(out.resolve("result.json"));
    }

    @Test
    void ternaryDscHasLowerSigmaThanBinary() throws IOException {
        Json result = writeAndReadResult(DscImages.run(createStripesRequest(0.3), TINY));
        assertTrue(result.get("ternary_sigma").asNumber()
                < result.get("binary_sigma").asNumber());
    }

    @Test
    void stripesGiveOrientedFields() throws IOException {
        Json result = writeAndReadResult(McaImages.run(createStripesRequest(0.3), TINY));
        assertTrue(result.get("mca_fields").get("oriented").asInt() > TINY.elements() / 2);
    }

    @Test
    void gscRemovesNoiseAndEstimatesSigma() throws IOException {
        Json result = writeAndReadResult(GscDenoising.run(createStripesRequest(0.3), TINY))
                .get("sigma_25");
        assertTrue(result.get("gsc_db").asNumber() > result.get("noisy_db").asNumber() + 5);
        assertEquals(25, result.get("gsc_sigma").asNumber(), 5);
    }

    /** Filling the missing pixels with uniform grey would give a PSNR of 14.4 dB. */
    @Test
    void mcaInpaintsMissingPixels() throws IOException {
        Json result = writeAndReadResult(Inpainting.run(createStripesRequest(0.3), new ExperimentSize(8, 500, 8, 9)));
        assertTrue(result.get("max_causes_db").asNumber() > 20);
    }

    @Test
    void rejectsBlankImage() {
        assertThrows(BadInputException.class, () -> Inpainting.run(createStripesRequest(0), TINY));
    }
}
