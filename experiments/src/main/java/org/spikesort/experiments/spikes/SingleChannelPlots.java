package org.spikesort.experiments.spikes;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.spikesort.experiments.sparse.DictionaryPlots;
import org.spikesort.filters.channels.ChannelType;
import org.spikesort.io.Recording;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.Plot;
import org.spikesort.sorter.preprocessing.ChannelSelection;
import org.spikesort.sorter.thesis.ThesisMethod;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.simulation.Simulation;

/**
 * The figures of {@link SingleChannelExperiment}.
 *
 * @param source the description of the data in the captions
 */
record SingleChannelPlots(
        Recording recording,
        String source,
        ChannelSelection selection,
        ThesisMethod.TrainingResult learned,
        ReconstructedSegment segment) {
    private static final String AMPLITUDE_UNIT = "noise SD";

    private static final double THRESHOLD_SD = 5;

    Figure plotDictionary() {
        Fitter.Result<DscParameters> fit = learned.fit();
        return new Figure()
                .addCaption("Elements, on one scale. Data: " + source)
                .addGrid(
                        130,
                        hasShifts() ? 5 : 10,
                        DictionaryPlots.plotWaveforms(fit.model().elements()))
                .addRow(
                        300,
                        DictionaryPlots.plotLearningCurve("Sigma, in " + AMPLITUDE_UNIT, fit, Fitter.Iteration::sigma)
                                .addHorizontalLine(
                                        "SD of the signal", 1, fit.history().size(), learned.signalSd()),
                        DictionaryPlots.plotLearningCurve(
                                "Active elements in a window", fit, Fitter.Iteration::crowdedness),
                        hasShifts()
                                ? DictionaryPlots.plotLearningCurve(
                                        "Free energy of a window", fit, Fitter.Iteration::freeEnergy)
                                : DictionaryPlots.addPrior(new Plot("Prior", "value", ""), "", fit.model()));
    }

    Figure plotReconstruction() {
        double stepMs = 1000 / recording.rateHz();
        double threshold = THRESHOLD_SD * learned.signalSd();
        double limit = 1.1 * Math.max(threshold, DataMatrices.findMaxAbs(segment.signal()));
        Figure figure = new Figure()
                .addCaption("The segment with most spikes, reconstructed from each window's MAP state. Data: " + source)
                .addRow(
                        280,
                        createTimePlot("", AMPLITUDE_UNIT)
                                .addLine("signal", 0, stepMs, segment.signal())
                                .addLine("rebuilt", 0, stepMs, segment.reconstruction())
                                .setYRange(-limit, limit))
                .addRow(
                        220,
                        createTimePlot("Residual, with five standard deviations of the signal", AMPLITUDE_UNIT)
                                .addLine("", 0, stepMs, segment.computeResidual())
                                .addHorizontalLine("", 0, getDurationMs(), threshold)
                                .addHorizontalLine("", 0, getDurationMs(), -threshold)
                                .setYRange(-limit, limit));
        plotGroundTruth().ifPresent(plot -> figure.addRow(170, plot));
        if (!hasShifts()) {
            return figure.addRow(
                    200,
                    createTimePlot("Energy of the active elements", AMPLITUDE_UNIT)
                            .addLine("", 0, stepMs, segment.energy()));
        }
        IntStream.range(0, segment.contributions().length)
                .boxed()
                .sorted(Comparator.comparingDouble(h -> -DataMatrices.findMaxAbs(segment.contributions()[h])))
                .forEach(h -> figure.addRow(
                        100,
                        new Plot("", "", "element " + h)
                                .addLine("", 0, stepMs, segment.contributions()[h])
                                .setXRange(0, getDurationMs())
                                .setYRange(-limit, limit)));
        return figure;
    }

    /** Plots the ground-truth spikes of a simulation, or the intracellular trace if the recording has one. */
    private Optional<Plot> plotGroundTruth() {
        double stepMs = 1000 / recording.rateHz();
        if (recording instanceof Simulation simulation) {
            List<GroundTruth.Cell> cells = simulation.truth().cells();
            Plot plot = createTimePlot("True spikes", "cell").setYRange(-1, cells.size());
            for (int c = 0; c < cells.size(); c++) {
                double[] times = Arrays.stream(cells.get(c).samples())
                        .mapToDouble(sample -> (sample - segment.start()) * stepMs)
                        .toArray();
                double[] row = new double[times.length];
                Arrays.fill(row, c);
                plot.addScatter("", times, row);
            }
            return Optional.of(plot);
        }
        return IntStream.range(0, recording.channels())
                .boxed()
                .filter(channel -> selection.channelTypes().get(channel) == ChannelType.INTRACELLULAR)
                .findFirst()
                .map(channel -> {
                    float[] trace = new float[segment.signal().length];
                    recording.read(segment.start(), trace.length, new int[] {channel}, trace, 0);
                    return createTimePlot("Intracellular channel " + channel, "counts")
                            .addLine("", 0, stepMs, trace);
                });
    }

    private Plot createTimePlot(String title, String unit) {
        return new Plot(title, "ms", unit).setXRange(0, getDurationMs());
    }

    private double getDurationMs() {
        return segment.signal().length * 1000 / recording.rateHz();
    }

    private boolean hasShifts() {
        return learned.decoder().dictionary().getShape().shifts() > 1;
    }
}
