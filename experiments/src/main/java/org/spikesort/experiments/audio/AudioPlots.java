package org.spikesort.experiments.audio;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.spikesort.media.audio.AudioClip;
import org.spikesort.media.audio.AudioFrontEnd;
import org.spikesort.media.audio.Cochleagram;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.SparseModel;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.HeatmapPanel;
import org.spikesort.report.plot.Plot;

/** The plots of the audio commands and experiments. */
final class AudioPlots {
    private static final int MAX_ELEMENTS = 200;
    private static final int MAX_FIELDS = 80;
    private static final int SAMPLES_SHOWN = 600;
    private static final int FRAMES_SHOWN = 400;

    private AudioPlots() {}

    /**
     * Adds the elements as waveforms, each on its own scale, since their amplitudes differ by up to a factor of 100.
     */
    static Figure addElements(Figure figure, SparseModel model) {
        List<Plot> plots = IntStream.range(0, Math.min(MAX_ELEMENTS, model.size()))
                .mapToObj(h -> new Plot(Integer.toString(h)).addLine("", 0, 1, model.element(h)))
                .toList();
        return figure.addCaption("Elements, each on its own scale").addGrid(80, 10, plots);
    }

    /** Adds the most frequently active elements of a cochleagram model, each beside its receptive field. */
    static Figure addReceptiveFields(Figure figure, SparseModel model, float[][] fields) {
        List<HeatmapPanel> panels = model.byActivity()
                .limit(MAX_FIELDS)
                .boxed()
                .flatMap(h -> {
                    double peak = DataMatrices.findMaxAbs(fields[h]);
                    return Stream.of(
                            createCochleagramPanel(
                                    Integer.toString(h),
                                    model.element(h),
                                    0,
                                    DataMatrices.findMaxAbs(model.element(h))),
                            createCochleagramPanel("field", fields[h], -peak, peak));
                })
                .toList();
        return figure.addCaption(
                        "The most frequently active elements, each beside its receptive field (grey is 0). Time runs right, frequency up")
                .addGrid(100, 20, panels);
    }

    /** Adds the waveform segment of highest RMS, or the start of a cochleagram, with its reconstruction. */
    static Figure addReconstruction(Figure figure, AudioFrontEnd frontEnd, float[] signal, float[] reconstruction) {
        if (frontEnd.cochlear()) {
            int end = Math.min(signal.length, FRAMES_SHOWN * Cochleagram.BAND_COUNT);
            double peak = DataMatrices.findMaxAbs(signal);
            return figure.addRow(180, createCochleagramPanel("Cochleagram", Arrays.copyOf(signal, end), 0, peak))
                    .addRow(180, createCochleagramPanel("Rebuilt", Arrays.copyOf(reconstruction, end), 0, peak));
        }
        int length = Math.min(SAMPLES_SHOWN, signal.length);
        int start = IntStream.iterate(0, offset -> offset + length <= signal.length, offset -> offset + length)
                .boxed()
                .max(Comparator.comparingDouble(
                        offset -> AudioClip.computeRms(Arrays.copyOfRange(signal, offset, offset + length))))
                .orElseThrow();
        double stepMs = 1000 / frontEnd.getFrameRateHz();
        return figure.addRow(
                280,
                new Plot("The segment of highest RMS", "ms", "")
                        .addLine("sound", start * stepMs, stepMs, Arrays.copyOfRange(signal, start, start + length))
                        .addLine(
                                "rebuilt",
                                start * stepMs,
                                stepMs,
                                Arrays.copyOfRange(reconstruction, start, start + length)));
    }

    /** Creates a heatmap of cochleagram {@code frames}, with time increasing rightwards and frequency upwards. */
    static HeatmapPanel createCochleagramPanel(String label, float[] frames, double black, double white) {
        int count = frames.length / Cochleagram.BAND_COUNT;
        float[] pixels = new float[frames.length];
        for (int i = 0; i < frames.length; i++) {
            pixels[(Cochleagram.BAND_COUNT - 1 - i % Cochleagram.BAND_COUNT) * count + i / Cochleagram.BAND_COUNT] =
                    frames[i];
        }
        return new HeatmapPanel(label, pixels, count, black, white);
    }
}
