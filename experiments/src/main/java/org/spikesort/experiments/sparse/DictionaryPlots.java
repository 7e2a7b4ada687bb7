package org.spikesort.experiments.sparse;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.PatchPanel;
import org.spikesort.report.plot.Plot;

/** The plots shared by all sparse models. */
public final class DictionaryPlots {
    private static final int MAX_ELEMENTS = 400;

    private DictionaryPlots() {}

    /**
     * Adds the first 400 {@code rows}: as images if {@code images} is true and the row length is a square, else as
     * lines.
     */
    static Figure addRows(Figure figure, float[][] rows, boolean images) {
        int side = (int) Math.round(Math.sqrt(rows[0].length));
        int columns = rows.length > 100 ? 20 : 10;
        boolean square = images && side > 2 && side * side == rows[0].length;
        float[][] zeroFilled =
                Arrays.stream(limitRows(rows)).map(float[]::clone).toArray(float[][]::new);
        for (float[] row : zeroFilled) {
            IntStream.range(0, row.length).filter(d -> Float.isNaN(row[d])).forEach(d -> row[d] = 0);
        }
        return figure.addGrid(
                1100 / columns, columns, square ? plotPatches(zeroFilled, side) : plotWaveforms(zeroFilled));
    }

    /** Plots {@code elements} as waveforms on a common scale. */
    public static List<Plot> plotWaveforms(float[][] elements) {
        float[][] shown = limitRows(elements);
        double limit = 1.05 * DataMatrices.findMaxAbs(shown);
        return IntStream.range(0, shown.length)
                .mapToObj(h -> new Plot(Integer.toString(h))
                        .addLine("", 0, 1, elements[h])
                        .setYRange(-limit, limit))
                .toList();
    }

    /** Plots {@code elements} as square images on a common scale. */
    static List<PatchPanel> plotPatches(float[][] elements, int side) {
        float[][] shown = limitRows(elements);
        double limit = DataMatrices.findMaxAbs(shown);
        return Arrays.stream(shown)
                .map(element -> new PatchPanel(element, side, limit))
                .toList();
    }

    private static float[][] limitRows(float[][] elements) {
        return Arrays.copyOf(elements, Math.min(MAX_ELEMENTS, elements.length));
    }

    /**
     * Adds the learning curves of the free energy, the mean number of active elements, and sigma if the model has one.
     */
    public static Figure addLearningCurves(Figure figure, Fitter.Result<?> fit) {
        List<Plot> plots = List.of(
                plotLearningCurve("Free energy of a point", fit, Fitter.Iteration::freeEnergy),
                plotLearningCurve("Active elements in a point", fit, Fitter.Iteration::crowdedness),
                plotLearningCurve("Sigma", fit, Fitter.Iteration::sigma));
        int count = Double.isNaN(fit.model().sigma()) ? 2 : 3;
        return figure.addGrid(300, count, plots.subList(0, count));
    }

    /** Plots {@code quantity} against the iteration number. */
    public static Plot plotLearningCurve(
            String title, Fitter.Result<?> fit, ToDoubleFunction<Fitter.Iteration> quantity) {
        double[] values = fit.history().stream().mapToDouble(quantity).toArray();
        return new Plot(title, "iteration", "").addLine("", Plot.tabulate(values.length, i -> i + 1), values);
    }

    /** Adds the first element's prior, which all elements share, to {@code plot}. */
    public static Plot addPrior(Plot plot, String name, DscParameters dictionary) {
        float[] values = dictionary.getValues();
        double[] positions = Plot.tabulate(values.length, k -> values[k]);
        DoubleSummaryStatistics range = Arrays.stream(positions).summaryStatistics();
        return plot.setXRange(range.getMin() - 1, range.getMax() + 1)
                .addScatter(name, positions, dictionary.getPriors()[0]);
    }
}
