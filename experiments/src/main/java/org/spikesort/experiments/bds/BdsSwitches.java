package org.spikesort.experiments.bds;

import static org.spikesort.report.plot.Plot.tabulate;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.models.bds.Bds;
import org.spikesort.models.bds.BdsPosterior;
import org.spikesort.models.bds.Histories;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.Plot;

/**
 * The thesis's section 5.3.1: the fraction of switches that each search infers correctly, given the true parameters.
 */
final class BdsSwitches implements Experiment.Method {
    private static final int BINS = 20;

    @Override
    public Outcome run(Request request) {
        request.requireMaxInputs(0);
        List<Bds.Sample> samples =
                SyntheticSystems.sampleSequences(SyntheticSystems.THESIS, new Random(request.seed()));
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put(
                "data",
                samples.size() + " sequences of " + samples.get(0).switches().length + " steps, drawn from the model");
        scoreSearch("merged", Histories.MERGED, samples, request, metrics);
        List<BdsPosterior> posteriors = scoreSearch("truncated", Histories.DEFAULT, samples, request, metrics);
        scoreSearch("likeliest_512", Histories.likeliest(512), samples, request, metrics);
        return new Outcome(metrics, Map.of("switches.png", createFigure(samples, posteriors)::writePng));
    }

    private static List<BdsPosterior> scoreSearch(
            String name, Histories histories, List<Bds.Sample> samples, Request request, Map<String, Object> metrics) {
        request.progress().update("Inferring: " + name, 0, 1);
        List<BdsPosterior> posteriors = BdsPosterior.inferPosteriors(
                SyntheticSystems.THESIS, histories, SyntheticSystems.getObservations(samples), request.runner());
        double[] smoothed = computeAccuracyPercentages(samples, posteriors, BdsPosterior::smoothed);
        Map<String, Object> scores = new LinkedHashMap<>();
        scores.put(
                "filtering_percent",
                Outcome.rounded(
                        StatUtils.mean(computeAccuracyPercentages(samples, posteriors, BdsPosterior::filtered))));
        scores.put("smoothing_percent", Outcome.rounded(StatUtils.mean(smoothed)));
        scores.put("standard_error", Outcome.rounded(Math.sqrt(StatUtils.variance(smoothed) / smoothed.length)));
        metrics.put(name, scores);
        return posteriors;
    }

    private static double[] computeAccuracyPercentages(
            List<Bds.Sample> samples,
            List<BdsPosterior> posteriors,
            Function<BdsPosterior, BdsPosterior.Trajectory> trajectory) {
        return tabulate(
                samples.size(),
                n -> 100 * SyntheticSystems.computeAccuracy(samples.get(n), trajectory.apply(posteriors.get(n))));
    }

    /** Plots the sequence of median accuracy, and a histogram of the accuracies of all sequences. */
    private static Figure createFigure(List<Bds.Sample> samples, List<BdsPosterior> posteriors) {
        double[] smoothed = computeAccuracyPercentages(samples, posteriors, BdsPosterior::smoothed);
        int medianIndex = IntStream.range(0, smoothed.length)
                .boxed()
                .sorted((a, b) -> Double.compare(smoothed[a], smoothed[b]))
                .toList()
                .get(smoothed.length / 2);
        Bds.Sample truth = samples.get(medianIndex);
        BdsPosterior posterior = posteriors.get(medianIndex);
        int steps = truth.switches().length;
        Plot switches = new Plot("Probability of the shear", "step", "").setYRange(-0.05, 1.05);
        switches.addScatter("true", tabulate(steps, t -> t), tabulate(steps, t -> truth.switches()[t] == 0 ? 1 : 0));
        switches.addLine("filtered", steps, t -> posterior.filtered().switches()[t][0]);
        switches.addLine("smoothed", steps, t -> posterior.smoothed().switches()[t][0]);
        Plot histogram = new Plot("Sequences by their fraction of correct switches", "percent", "sequences");
        addHistogram(histogram, "filtered", computeAccuracyPercentages(samples, posteriors, BdsPosterior::filtered));
        addHistogram(histogram, "smoothed", smoothed);
        return new Figure()
                .addCaption("The sequence of median accuracy")
                .addRow(300, plotState(0, truth, posterior), plotState(1, truth, posterior))
                .addRow(260, switches)
                .addCaption("All sequences")
                .addRow(260, histogram);
    }

    private static Plot plotState(int entry, Bds.Sample truth, BdsPosterior posterior) {
        int steps = truth.switches().length;
        Plot plot = new Plot("State, entry " + entry, "step", "").addLine("true", steps, t -> truth.states()[t][entry]);
        plot.addLine("filtered", steps, t -> posterior.filtered().states()[t].mean()[entry]);
        return plot.addLine(
                "smoothed", steps, t -> posterior.smoothed().states()[t].mean()[entry]);
    }

    private static void addHistogram(Plot plot, String name, double[] percentages) {
        double[] counts = new double[BINS];
        Arrays.stream(percentages).forEach(percent -> counts[Math.min(BINS - 1, (int) (percent * BINS / 100))]++);
        plot.addLine(
                name, tabulate(2 * BINS, i -> Math.ceil(i / 2.0) * 100 / BINS), tabulate(2 * BINS, i -> counts[i / 2]));
    }
}
