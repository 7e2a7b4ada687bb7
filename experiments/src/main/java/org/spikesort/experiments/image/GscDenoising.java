package org.spikesort.experiments.image;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageDenoiser;
import org.spikesort.media.image.SparseRestorer;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.gsc.Gsc;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;

/** From the slides: spike-and-slab sparse coding learns its elements and sigma from a noisy image, and denoises it. */
final class GscDenoising implements Experiment.Method {
    private static final ExperimentSize DEFAULT_SIZE = new ExperimentSize(8, 15_000, 64, 30);
    private static final ExperimentSize FULL_SIZE = new ExperimentSize(8, 60_000, 256, 65);

    @Override
    public Outcome run(Request request) {
        return run(request, request.full() ? FULL_SIZE : DEFAULT_SIZE);
    }

    static Outcome run(Request request, ExperimentSize size) {
        Image clean = ImagePanels.readTestImage(request);
        int elements = size.elements();
        Map<String, Object> metrics = new LinkedHashMap<>(Map.of("elements", elements));
        Figure figure = new Figure();
        for (int sigma : List.of(15, 25, 50)) {
            Image noisy = clean.withNoise(sigma / 255.0, new Random(request.seed()));
            Truncation states = request.full() && sigma < 50 ? new Truncation(18, 3, 1) : new Truncation(10, 8, 1);
            Fitter fitter = request.createFitter(states.withMargin(5));
            SparseRestorer.Restored gsc = new SparseRestorer(
                            Gsc.of(elements), fitter, size.side(), size.patches(), size.iterations())
                    .restore(noisy);
            Image mixture =
                    ImageDenoiser.denoise(noisy, sigma / 255.0, request.seed(), request.runner(), request.progress());
            Map<String, Object> row = new LinkedHashMap<>();
            row.put("noisy_db", Outcome.rounded(noisy.computePsnr(clean)));
            row.put("gsc_db", Outcome.rounded(gsc.image().computePsnr(clean)));
            row.put("gsc_sigma", Outcome.rounded(255 * gsc.model().sigma()));
            row.put("mixture_db", Outcome.rounded(mixture.computePsnr(clean)));
            metrics.put("sigma_" + sigma, row);
            ImagePanels.addRow(
                    figure.addCaption("Noise of " + sigma + " levels"),
                    List.of(
                            Map.entry("Clean", clean),
                            ImagePanels.labelWithPsnr("Noisy", noisy, clean),
                            ImagePanels.labelWithPsnr("GSC", gsc.image(), clean),
                            ImagePanels.labelWithPsnr("image denoise", mixture, clean)));
            ImagePanels.addElements(figure, "GSC's elements, the most used first", gsc.model(), size.side());
        }
        return new Outcome(metrics, Map.of("denoising.png", figure::writePng));
    }
}
