package org.spikesort.experiments.audio;

import static org.spikesort.experiments.Preconditions.requireRange;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.sparse.DictionaryPlots;
import org.spikesort.experiments.sparse.ModelFit;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.io.array.Npy;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.media.audio.Cochleagram;
import org.spikesort.models.sparse.SparseModel;
import org.spikesort.report.plot.Figure;

/**
 * The settings for training a sparse model on audio files. A null selects the default of {@code type}.
 *
 * @param window the window length in samples, or for MCA in cochleagram frames
 * @param points the maximum number of training windows
 */
public record AudioLearning(
        ModelType type,
        @Nullable Integer elements,
        @Nullable Integer window,
        List<Float> values,
        int points,
        int iterations,
        long seed) {
    /** The thesis's window length. */
    static final int WINDOW_SAMPLES = 60;

    private static final List<Float> DEFAULT_VALUES = List.of(-2f, -1f, 1f, 2f);

    /** The window length for cochleagrams: 150 ms. */
    static final int WINDOW_FRAMES = 15;

    private static final double MAX_VALUES = 2.5e8;

    /** Trains on {@code files}, and returns the model's output files and metrics. */
    public Outcome run(List<Path> files, Runner runner, Progress progress) {
        boolean cochlear = type == ModelType.MCA;
        boolean shifting = type == ModelType.IDSC;
        int length = Objects.requireNonNullElse(window, cochlear ? WINDOW_FRAMES : WINDOW_SAMPLES);
        requireRange("--window", length, 2, cochlear ? 50 : 2048);
        requireRange("--points", points, 2, (int) (MAX_VALUES / length / (cochlear ? Cochleagram.BAND_COUNT : 1)));
        ModelFit fit = new ModelFit(
                type,
                Objects.requireNonNullElse(elements, shifting ? 30 : 100),
                values.isEmpty() && !cochlear ? DEFAULT_VALUES : values,
                shifting ? length * 3 / 2 : null,
                shifting ? 6 : 8,
                cochlear ? 8 : shifting ? 3 : 4,
                shifting ? 3 : null,
                iterations,
                0,
                seed);
        Corpus corpus = Corpus.read(files, cochlear, length, runner, progress);
        float[][] windows = corpus.sampleWindows(points, !shifting);
        Corpus.requireEnoughWindows(windows, fit.elements());
        ModelFit.Fitted fitted = fit.fit(windows, runner, progress);
        SparseModel model = fitted.saved().model();
        Map<String, Object> metrics = corpus.computeMetrics(windows, model);
        Map<String, AtomicOutput.ContentWriter> outputs = fitted.files();
        outputs.put(Outcome.MODEL, new Listener(fitted.saved(), corpus.frontEnd()).toFile()::writeInPlace);

        Figure figure = new Figure();
        if (cochlear) {
            float[][] fields = corpus.estimateReceptiveFields(fitted.saved(), runner);
            outputs.put("fields.npy", path -> Npy.write(fields, path));
            AudioPlots.addReceptiveFields(figure, model, fields);
        } else {
            AudioPlots.addElements(figure, model);
        }
        outputs.put("model.png", DictionaryPlots.addLearningCurves(figure, fitted.result())::writePng);
        return new Outcome(metrics, outputs);
    }
}
