package org.spikesort.experiments.image;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.sparse.DictionaryPlots;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.media.image.PatchSample;
import org.spikesort.media.image.Preprocessing;
import org.spikesort.models.dsc.Discrete;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.Plot;

/** Section 2.3.2 of the thesis: DSC on whitened patches of photographs, with three sets of values. */
final class DscImages implements Experiment.Method {
    private static final ExperimentSize DEFAULT_SIZE = new ExperimentSize(12, 20_000, 100, 60);
    private static final ExperimentSize FULL_SIZE = new ExperimentSize(16, 200_000, 300, 200);

    private record ValueSet(String name, float... values) {}

    private static final List<ValueSet> VALUE_SETS =
            List.of(new ValueSet("binary", 1), new ValueSet("ternary", -1, 1), new ValueSet("five_values", 1, 2, 3, 4));

    @Override
    public Outcome run(Request request) {
        return run(request, request.full() ? FULL_SIZE : DEFAULT_SIZE);
    }

    static Outcome run(Request request, ExperimentSize size) {
        int side = size.side();
        int count = size.patches();
        DictionaryShape shape = DictionaryShape.dsc(size.elements(), side * side);
        Schedule schedule = Schedule.plain(size.iterations())
                .withTemperature(new Ramp(2, 0, 0.05, 0.4))
                .withCut(new Ramp(0, 1, 0.1, 0.3));
        float[][] points = PatchSample.samplePatches(
                        ImagePanels.listPhotographs(request), count, side, false, Preprocessing.ZCA, request.seed())
                .points();
        Fitter fitter = request.createFitter(new Truncation(8, 5, 1));
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("patches", count);
        metrics.put("patch_side", side);
        metrics.put("elements", shape.elements());
        Map<String, AtomicOutput.ContentWriter> files = new TreeMap<>();
        for (ValueSet valueSet : VALUE_SETS) {
            Fitter.Result<DscParameters> fit = fitter.follow(new Discrete(shape, valueSet.values), schedule, points);
            DscParameters model = fit.model();
            metrics.put(valueSet.name + "_pi", Outcome.listed(model.getPriors()[0]));
            metrics.put(valueSet.name + "_sigma", Outcome.rounded(model.sigma()));
            metrics.put(valueSet.name + "_crowdedness", Outcome.rounded(model.crowdedness()));
            metrics.put(valueSet.name + "_fields", ImagePanels.countFieldTypes(model, side));
            Figure figure = ImagePanels.addElements(new Figure(), "Elements", model, side)
                    .addRow(
                            240,
                            DictionaryPlots.addPrior(
                                    new Plot("Prior", "value", "").setYRange(0, 1.1 * model.activity(0)), "", model));
            files.put(valueSet.name + ".png", DictionaryPlots.addLearningCurves(figure, fit)::writePng);
        }
        return new Outcome(metrics, files);
    }
}
