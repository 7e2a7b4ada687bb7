package org.spikesort.report.plot;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.geom.Ellipse2D;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.SeriesRenderingOrder;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.xy.DefaultXYDataset;

/** Line and scatter series on a pair of axes. Series with a non-empty name appear in the legend. */
public final class Plot implements Panel {
    /** Okabe and Ito's colour-blind-safe palette. */
    private static final Color[] COLOURS = {
        new Color(0x0072B2), new Color(0xD55E00), new Color(0x009E73), new Color(0xCC79A7), new Color(0xE69F00)
    };

    private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);

    /** A fixed width of the y axis, in pixels, aligns the x axes of stacked plots. */
    private static final int AXIS_WIDTH = 60;

    private final String title;
    private final DefaultXYDataset data = new DefaultXYDataset();
    private final XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(true, false);
    private final NumberAxis xAxis;
    private final NumberAxis yAxis;
    private boolean hasLegend;

    /** Creates a plot with hidden axes, for a grid of small plots. */
    public Plot(String title) {
        this(title, "", "");
        xAxis.setVisible(false);
        yAxis.setVisible(false);
    }

    /** Creates an empty plot whose axis ranges adapt to its series. */
    public Plot(String title, String xLabel, String yLabel) {
        this.title = title;
        xAxis = new NumberAxis(xLabel);
        yAxis = new NumberAxis(yLabel);
        for (NumberAxis axis : List.of(xAxis, yAxis)) {
            axis.setAutoRangeIncludesZero(false);
            axis.setLabelFont(FONT);
            axis.setTickLabelFont(FONT);
        }
        yAxis.setFixedDimension(AXIS_WIDTH);
    }

    /** Adds a line through the points {@code (x[i], y[i])}. */
    public Plot addLine(String name, double[] x, double[] y) {
        renderer.setSeriesStroke(
                addSeries(name, x, y), new BasicStroke(1.3f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        return this;
    }

    /** Adds a line through the points {@code (start + i * step, values[i])}. */
    public Plot addLine(String name, double start, double step, float[] values) {
        return addLine(name, tabulate(values.length, i -> start + i * step), tabulate(values.length, i -> values[i]));
    }

    /** Adds a line through the points {@code (i, value(i))} for {@code i} in {@code [0, count)}. */
    public Plot addLine(String name, int count, IntToDoubleFunction value) {
        return addLine(name, tabulate(count, i -> i), tabulate(count, value));
    }

    /** Returns {@code value(i)} for {@code i} in {@code [0, count)}. */
    public static double[] tabulate(int count, IntToDoubleFunction value) {
        return IntStream.range(0, count).mapToDouble(value).toArray();
    }

    /** Adds a dashed horizontal line at {@code y}. */
    public Plot addHorizontalLine(String name, double from, double to, double y) {
        int series = addSeries(name, new double[] {from, to}, new double[] {y, y});
        renderer.setSeriesPaint(series, Color.GRAY);
        renderer.setSeriesStroke(
                series, new BasicStroke(1, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, new float[] {4, 4}, 0));
        return this;
    }

    /** Adds a scatter series. */
    public Plot addScatter(String name, double[] x, double[] y) {
        int series = addSeries(name, x, y);
        renderer.setSeriesLinesVisible(series, false);
        renderer.setSeriesShapesVisible(series, true);
        renderer.setSeriesShape(
                series, series % 2 == 0 ? new Ellipse2D.Double(-4, -4, 8, 8) : ShapeUtils.createDiagonalCross(4, 0.6f));
        return this;
    }

    /** Sets the range of the x axis if {@code low < high}. */
    public Plot setXRange(double low, double high) {
        return setRange(xAxis, low, high);
    }

    /** Sets the range of the y axis if {@code low < high}. */
    public Plot setYRange(double low, double high) {
        return setRange(yAxis, low, high);
    }

    private Plot setRange(NumberAxis axis, double low, double high) {
        if (low < high) {
            axis.setRange(low, high);
        }
        return this;
    }

    private int addSeries(String name, double[] x, double[] y) {
        int series = data.getSeriesCount();
        data.addSeries(name.isEmpty() ? "series " + series : name, new double[][] {x, y});
        renderer.setSeriesPaint(series, COLOURS[series % COLOURS.length]);
        renderer.setSeriesVisibleInLegend(series, !name.isEmpty());
        hasLegend |= !name.isEmpty();
        return series;
    }

    @Override
    public void paint(Graphics2D graphics, int width, int height) {
        XYPlot plot = new XYPlot(data, xAxis, yAxis, renderer);
        plot.setDomainGridlinesVisible(false);
        plot.setRangeGridlinesVisible(false);
        plot.setSeriesRenderingOrder(SeriesRenderingOrder.FORWARD);
        JFreeChart chart = new JFreeChart(title, FONT, plot, hasLegend);
        chart.setBackgroundPaint(Color.WHITE);
        chart.draw(graphics, new Rectangle(width, height));
    }
}
