package org.spikesort.experiments.image;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.sparse.ModelFit;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.media.image.PatchSample;
import org.spikesort.media.image.Preprocessing;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.SparseModel;
import org.spikesort.report.plot.Figure;

/** From the slides: causes that combine by the maximum give more globular fields than causes that add. */
final class McaImages implements Experiment.Method {
    private static final ExperimentSize DEFAULT_SIZE = new ExperimentSize(14, 12_000, 100, 45);
    private static final ExperimentSize FULL_SIZE = new ExperimentSize(20, 100_000, 400, 100);

    @Override
    public Outcome run(Request request) {
        return run(request, request.full() ? FULL_SIZE : DEFAULT_SIZE);
    }

    static Outcome run(Request request, ExperimentSize size) {
        int side = size.side();
        int count = size.patches();
        int elements = size.elements();
        float[][] points = PatchSample.samplePatches(
                        ImagePanels.listPhotographs(request), count, side, false, Preprocessing.DOG, request.seed())
                .points();
        // Binary causes have a fixed amplitude, so normalise each patch to a peak of 1.
        for (float[] point : points) {
            float peak = (float) Math.max(0.1, DataMatrices.findMaxAbs(point));
            for (int d = 0; d < point.length; d++) {
                point[d] /= peak;
            }
        }
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("patches", count);
        metrics.put("patch_side", side);
        metrics.put("elements", elements);
        Figure figure = new Figure();
        for (ModelType type : List.of(ModelType.MCA, ModelType.DSC)) {
            SparseModel model = new ModelFit(
                            type, elements, List.of(), null, 10, 6, null, size.iterations(), 0, request.seed())
                    .fit(points, request.runner(), request.progress())
                    .saved()
                    .model();
            String name = type == ModelType.MCA ? "mca" : "linear";
            metrics.put(name + "_sigma", Outcome.rounded(model.sigma()));
            metrics.put(name + "_crowdedness", Outcome.rounded(model.crowdedness()));
            metrics.put(name + "_fields", ImagePanels.countFieldTypes(model, side));
            figure.addCaption(type == ModelType.MCA ? "Maximal causes" : "Binary sparse coding, whose causes add");
            for (ReceptiveFieldType kind : ReceptiveFieldType.values()) {
                float[][] fields = kind.selectElements(model.elements(), side);
                if (fields.length > 0) {
                    ImagePanels.addElements(figure, fields.length + " " + kind.getLabel(), fields, side);
                }
            }
        }
        return new Outcome(metrics, Map.of("fields.png", figure::writePng));
    }
}
