package org.spikesort.models.sequence;

import java.util.stream.IntStream;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.parameters.IdscParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;

/** Three waveforms on four channels, as formulas that can be evaluated at any sub-sample shift. */
public final class SyntheticTemplates {
    public static final int CHANNEL_COUNT = 4;
    public static final int TEMPLATE_COUNT = 3;
    private static final double[][] TROUGH_AMPLITUDES = {{12, 7, 3, 1}, {4, 10, 8, 2}, {-2, -3, -6, -9}};
    private static final double[] WIDTHS_MS = {0.13, 0.18, 0.15};

    private SyntheticTemplates() {}

    public static TemplateGeometry createGeometry(double rateHz) {
        int[][] nearest = IntStream.range(0, CHANNEL_COUNT)
                .mapToObj(c -> IntStream.range(0, CHANNEL_COUNT).map(n -> c ^ n).toArray())
                .toArray(int[][]::new);
        return new TemplateGeometry(rateHz, nearest, 1, TemplateGeometry.Options.ALL, IdscParameters.DEFAULT);
    }

    /**
     * Adds {@code template} with its extremum at {@code time}, in samples. Its shape differs slightly between channels.
     */
    public static void addSpike(Signal signal, TemplateGeometry geometry, int template, double time, double amplitude) {
        int end = Math.min(signal.length(), (int) time + geometry.toSamples(2));
        for (int t = Math.max(0, (int) time - geometry.toSamples(1)); t < end; t++) {
            double x = (t - time) / geometry.samplesPerMs / WIDTHS_MS[template];
            for (int c = 0; c < CHANNEL_COUNT; c++) {
                double rebound = (0.15 + 0.1 * c) * Math.exp(-(x - 4) * (x - 4) / 4);
                signal.values()[signal.indexOf(c, t)] +=
                        (float) (amplitude * TROUGH_AMPLITUDES[template][c] * (rebound - Math.exp(-x * x / 2)));
            }
        }
    }
}
