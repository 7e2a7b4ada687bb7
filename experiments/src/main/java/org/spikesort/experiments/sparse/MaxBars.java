package org.spikesort.experiments.sparse;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;

/** The slides' bars test: bars that occlude each other, learned by MCA and by linear sparse coding. */
final class MaxBars implements Experiment.Method {
    private static final int POINTS = 1000;

    @Override
    public Outcome run(Request request) {
        request.requireMaxInputs(0);
        GroundTruthModel groundTruth = GroundTruthModel.createBars(ModelType.MCA);
        int size = groundTruth.truth().size();
        float[][] points = groundTruth.samplePoints(POINTS, new Random(request.seed()));
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("data", POINTS + " points drawn from the model");
        metrics.put("truth", groundTruth.computeMetrics(groundTruth.truth()));
        Figure figure =
                DictionaryPlots.addRows(new Figure().addCaption("Data points"), Arrays.copyOf(points, size), true);
        DictionaryPlots.addRows(
                figure.addCaption("True elements"), groundTruth.truth().elements(), true);
        for (ModelType type : List.of(ModelType.DSC, ModelType.GSC, ModelType.MCA)) {
            Fitter.Result<?> fit = ModelFit.of(type, size, List.of(), request.seed())
                    .fit(points, request.runner(), request.progress())
                    .result();
            Map<String, Object> modelMetrics = groundTruth.computeMetrics(fit.model());
            modelMetrics.put("free_energy", Outcome.rounded(fit.freeEnergy()));
            metrics.put(type.label(), modelMetrics);
            DictionaryPlots.addRows(
                    figure.addCaption("Learned by " + type.label()), fit.model().elements(), true);
            if (type == ModelType.MCA) {
                DictionaryPlots.addLearningCurves(figure, fit);
            }
        }
        return new Outcome(metrics, Map.of("bars.png", figure::writePng));
    }
}
