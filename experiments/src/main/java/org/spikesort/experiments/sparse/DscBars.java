package org.spikesort.experiments.sparse;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.models.dsc.Discrete;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.Plot;

/** The thesis's section 2.3.1: DSC learns bars, their prior and sigma from sums of scaled bars. */
final class DscBars implements Experiment.Method {
    private static final int POINTS = 1000;
    private static final Truncation STATES = new Truncation(7, 5, 1);
    private static final Schedule SCHEDULE =
            Schedule.plain(100).withTemperature(new Ramp(1, 0, 0.1, 0.4)).withCut(new Ramp(0, 1, 0.6, 0.9));

    @Override
    public Outcome run(Request request) {
        request.requireMaxInputs(0);
        long seed = request.seed();
        GroundTruthModel groundTruth = GroundTruthModel.createBars(ModelType.DSC);
        DscParameters truth = (DscParameters) groundTruth.truth();
        float[][] points = truth.sample(POINTS, new Random(seed));
        Discrete family = new Discrete(truth.getShape(), truth.getValues());
        Fitter fitter = new Fitter(STATES, seed, request.runner(), request.progress());
        Fitter.Result<DscParameters> thesis = fitter.follow(family, SCHEDULE, points);
        Fitter.Result<DscParameters> fit = fitter.fit(family, points, Fitter.DEFAULT_ITERATIONS, Fitter.DEFAULT_ROUNDS);
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("data", POINTS + " points drawn from the model");
        metrics.put("values", Outcome.listed(truth.getValues()));
        metrics.put("truth", groundTruth.computeMetrics(truth));
        metrics.put("thesis_schedule", groundTruth.computeMetrics(thesis.model()));
        metrics.put("default_schedule", groundTruth.computeMetrics(fit.model()));
        return new Outcome(metrics, Map.of("bars.png", createFigure(points, truth, thesis.model(), fit)::writePng));
    }

    private static Figure createFigure(
            float[][] points, DscParameters truth, DscParameters thesis, Fitter.Result<DscParameters> fit) {
        Plot priors = new Plot("Prior", "value", "").setYRange(0, 0.12);
        DictionaryPlots.addPrior(priors, "learned", fit.model());
        DictionaryPlots.addPrior(priors, "true", truth);
        int columns = truth.size();
        return new Figure()
                .addCaption("Data points")
                .addGrid(
                        110,
                        columns,
                        DictionaryPlots.plotPatches(Arrays.copyOf(points, columns), GroundTruthModel.SIDE))
                .addCaption("True elements")
                .addGrid(110, columns, DictionaryPlots.plotPatches(truth.elements(), GroundTruthModel.SIDE))
                .addCaption("Learned with the thesis's schedule")
                .addGrid(110, columns, DictionaryPlots.plotPatches(thesis.elements(), GroundTruthModel.SIDE))
                .addCaption("Learned with the default schedule, to which the plots belong")
                .addGrid(110, columns, DictionaryPlots.plotPatches(fit.model().elements(), GroundTruthModel.SIDE))
                .addRow(
                        300,
                        priors,
                        DictionaryPlots.plotLearningCurve("Sigma", fit, Fitter.Iteration::sigma)
                                .addHorizontalLine("true", 1, fit.history().size(), truth.sigma()),
                        DictionaryPlots.plotLearningCurve("Free energy of a point", fit, Fitter.Iteration::freeEnergy));
    }
}
