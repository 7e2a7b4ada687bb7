package org.spikesort.experiments.dgae;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.models.dgae.Dgae;
import org.spikesort.models.dgae.DgaeTrainer;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.HeatmapPanel;
import org.spikesort.report.plot.Plot;

/** The plots of the DGAE commands and experiments. */
final class DgaePlots {
    private static final int MAX_FILTERS = 48;
    private static final int COST_POINTS = 200;

    private DgaePlots() {}

    /** Plots the first filters of both images, if the images are square, and the cost per training step. */
    static Figure plotModel(DgaeTrainer.Result result) {
        Dgae model = result.model();
        Figure figure = new Figure();
        if (computeSideLength(model.x().mean()) > 2
                && computeSideLength(model.y().mean()) > 2) {
            int count = Math.min(MAX_FILTERS, model.network().getFeatureCount());
            float[][] first = model.x().projectFiltersToImages(model.network().x(), count);
            float[][] second = model.y().projectFiltersToImages(model.network().y(), count);
            List<HeatmapPanel> panels = IntStream.range(0, 2 * count)
                    .mapToObj(i -> (i % 2 == 0 ? first : second)[i / 2])
                    .map(pattern -> new HeatmapPanel(
                            "",
                            pattern,
                            computeSideLength(pattern),
                            -DataMatrices.findMaxAbs(pattern),
                            DataMatrices.findMaxAbs(pattern)))
                    .toList();
            figure.addCaption("The first filters, each of the first image beside that of the second")
                    .addGrid(75, 16, panels);
        }
        List<Double> costs = result.costs();
        int binSize = Math.max(1, costs.size() / COST_POINTS);
        double[] means = Plot.tabulate(
                costs.size() / binSize,
                i -> costs.subList(i * binSize, (i + 1) * binSize).stream()
                        .mapToDouble(cost -> cost)
                        .average()
                        .orElseThrow());
        return figure.addRow(
                300,
                new Plot("Cost", "step", "").addLine("", Plot.tabulate(means.length, i -> (i + 1.0) * binSize), means));
    }

    /**
     * Creates the six panels of one analogy. A and B share one grey scale; C, the answer and the truth share another.
     */
    static List<HeatmapPanel> createAnalogyPanels(
            String name, float[] a, float[] b, float[] code, float[] c, float[] prediction, float[] truth) {
        List<HeatmapPanel> panels = new ArrayList<>();
        panels.add(createImagePanel("A: " + name, a, b));
        panels.add(createImagePanel("B", b, b));
        panels.add(new HeatmapPanel("code", code, code.length, 0, 1));
        panels.add(createImagePanel("C", c, truth));
        panels.add(createImagePanel("answer", prediction, truth));
        panels.add(createImagePanel("truth", truth, truth));
        return panels;
    }

    private static HeatmapPanel createImagePanel(String label, float[] values, float[] scale) {
        var range = IntStream.range(0, scale.length).mapToDouble(i -> scale[i]).summaryStatistics();
        return new HeatmapPanel(label, values, computeSideLength(values), range.getMin(), range.getMax());
    }

    /** Returns the square root of the length of {@code values}, or 0 if that is not an integer. */
    private static int computeSideLength(float[] values) {
        int side = (int) Math.sqrt(values.length);
        return side * side == values.length ? side : 0;
    }
}
