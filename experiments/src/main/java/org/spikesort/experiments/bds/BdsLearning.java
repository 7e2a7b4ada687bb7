package org.spikesort.experiments.bds;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.spikesort.compute.Progress;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.models.bds.Bds;
import org.spikesort.models.bds.BdsFitter;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.HeatmapPanel;
import org.spikesort.report.plot.Plot;

/** Learns the transition matrices from observations alone, which the thesis's chapter 5 left open. */
final class BdsLearning implements Experiment.Method {
    private static final double TOLERANCE = 0.1;

    /** The random systems cycle through 2, 3 and 4 state dimensions, each with 2 and 3 switches. */
    private static final int SHAPE_COUNT = 6;

    private record Trial(Bds truth, SyntheticSystems.Recovery recovery) {}

    @Override
    public Outcome run(Request request) {
        request.requireMaxInputs(0);
        int count = request.full() ? 20 : SHAPE_COUNT;
        SplittableRandom seeds = new SplittableRandom(request.seed());
        request.progress().update("Learning systems", 0, count + 1);
        Trial thesis = runTrial(SyntheticSystems.THESIS, new Random(seeds.nextLong()), request);
        List<Trial> trials = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            request.progress().update("Learning systems", i + 1, count + 1);
            Random random = new Random(seeds.nextLong());
            int states = 2 + i % SHAPE_COUNT / 2;
            trials.add(runTrial(SyntheticSystems.createRandom(states, 2 + i % 2, states + 2, random), random, request));
        }
        double[] errors =
                trials.stream().mapToDouble(trial -> trial.recovery.error()).toArray();
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("data", "200 sequences of 50 steps, drawn from each system");
        metrics.put("thesis_system_error", Outcome.rounded(thesis.recovery.error()));
        metrics.put("systems", count);
        metrics.put(
                "learned",
                Arrays.stream(errors).filter(error -> error <= TOLERANCE).count());
        metrics.put("errors", Outcome.listed(errors));
        return new Outcome(metrics, Map.of("dynamics.png", createFigure(thesis, trials, errors)::writePng));
    }

    private static Trial runTrial(Bds truth, Random random, Request request) {
        List<double[][]> sequences = SyntheticSystems.getObservations(SyntheticSystems.sampleSequences(truth, random));
        Bds learned = BdsFitter.of(truth.getStateDimension(), truth.switches(), request.seed())
                .fit(sequences, request.runner(), Progress.NONE)
                .system();
        return new Trial(truth, SyntheticSystems.computeRecovery(truth, learned));
    }

    private static Figure createFigure(Trial thesis, List<Trial> trials, double[] errors) {
        Figure figure = new Figure().addCaption("The thesis's system, in its own basis: -1 is black and 1 white");
        figure.addGrid(164, 8, createComparisonPanels(thesis)).addCaption("Random systems");
        for (int shape = 1; shape < SHAPE_COUNT; shape += 2) {
            figure.addGrid(164, 8, createComparisonPanels(trials.get(shape)));
        }
        Plot entries = new Plot("Every entry of every random transition", "true", "learned")
                .addScatter(
                        "",
                        trials.stream()
                                .flatMap(trial -> Arrays.stream(trial.truth.transitions()))
                                .flatMapToDouble(Arrays::stream)
                                .toArray(),
                        trials.stream()
                                .flatMap(trial -> Arrays.stream(trial.recovery.transitions()))
                                .flatMapToDouble(Arrays::stream)
                                .toArray());
        Plot errorPlot = new Plot("Each system's largest relative error", "system", "")
                .addScatter("", Plot.tabulate(errors.length, i -> i), errors)
                .addHorizontalLine("counts as learned", 0, errors.length - 1, TOLERANCE);
        return figure.addRow(400, entries, errorPlot);
    }

    private static List<HeatmapPanel> createComparisonPanels(Trial trial) {
        List<HeatmapPanel> panels =
                new ArrayList<>(BdsPlots.createTransitionPanels("true ", trial.truth.transitions()));
        panels.addAll(BdsPlots.createTransitionPanels("learned ", trial.recovery.transitions()));
        return panels;
    }
}
