package org.spikesort.experiments.image;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.Inpainter;
import org.spikesort.media.image.SparseRestorer;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.mca.Mca;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;

/** From the slides: spike-and-slab MCA is trained on 20% of an image's pixels, and inpaints the other 80%. */
final class Inpainting implements Experiment.Method {
    private static final ExperimentSize DEFAULT_SIZE = new ExperimentSize(8, 30_000, 64, 30);
    private static final ExperimentSize FULL_SIZE = new ExperimentSize(8, 60_000, 256, 60);

    private static final double MISSING_FRACTION = 0.8;

    @Override
    public Outcome run(Request request) {
        return run(request, request.full() ? FULL_SIZE : DEFAULT_SIZE);
    }

    static Outcome run(Request request, ExperimentSize size) {
        Image clean = ImagePanels.readTestImage(request);
        Random random = new Random(request.seed());
        boolean[] missing = new boolean[clean.width() * clean.height()];
        for (int i = 0; i < missing.length; i++) {
            missing[i] = random.nextDouble() < MISSING_FRACTION;
        }
        Image masked = Inpainter.maskPixels(clean, missing);
        int elements = size.elements();
        Fitter fitter = request.createFitter(new Truncation(10, 5, 1).withMargin(5));
        SparseRestorer.Restored causes = new SparseRestorer(
                        Mca.withSlab(elements), fitter, size.side(), size.patches(), size.iterations())
                .restore(masked);
        Image inpainted = causes.image();
        for (int i = 0; i < missing.length; i++) {
            inpainted.planes()[0][i] = missing[i] ? inpainted.planes()[0][i] : clean.planes()[0][i];
        }
        Image mixture = Inpainter.inpaint(masked, missing, request.seed(), request.runner(), request.progress());
        Map<String, Object> metrics = new LinkedHashMap<>(Map.of("elements", elements));
        metrics.put("max_causes_db", Outcome.rounded(inpainted.computePsnr(clean)));
        metrics.put("mixture_db", Outcome.rounded(mixture.computePsnr(clean)));
        Figure figure = ImagePanels.addRow(
                new Figure(),
                List.of(
                        Map.entry("Whole", clean),
                        Map.entry("80% lost", masked),
                        ImagePanels.labelWithPsnr("Spike and slab under the maximum", inpainted, clean),
                        ImagePanels.labelWithPsnr("image inpaint", mixture, clean)));
        ImagePanels.addElements(figure, "The causes, the most used first", causes.model(), size.side());
        return new Outcome(metrics, Map.of("inpainting.png", figure::writePng));
    }
}
