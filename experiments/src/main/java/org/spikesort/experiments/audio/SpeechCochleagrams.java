package org.spikesort.experiments.audio;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.sparse.DictionaryPlots;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.experiments.sparse.SavedModel;
import org.spikesort.media.audio.AudioClip;
import org.spikesort.media.audio.AudioWindows;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.mca.Mca;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;

/** The slides' encoding of acoustic scenes: MCA on cochleagrams, and its receptive fields by reverse correlation. */
final class SpeechCochleagrams implements Experiment.Method {
    private static final Truncation STATES = new Truncation(10, 6, 1).withMargin(5);

    /** A field has an inhibitory region if its minimum is below minus this fraction of its maximum. */
    private static final double INHIBITION_FRACTION = 0.25;

    @Override
    public Outcome run(Request request) {
        Corpus corpus = Corpus.read(
                Corpus.listFiles(request), true, AudioLearning.WINDOW_FRAMES, request.runner(), request.progress());
        float[][] points = corpus.sampleWindows(request.full() ? 20_000 : 5000, true);
        int elements = request.full() ? 1000 : 100;
        Corpus.requireEnoughWindows(points, elements);
        Fitter.Result<?> fit = request.createFitter(STATES).follow(Mca.of(elements), Schedule.plain(20), points);
        float[][] fields =
                corpus.estimateReceptiveFields(new SavedModel(ModelType.MCA, fit.model(), STATES), request.runner());
        AudioWindows example = corpus.selectExample();
        float[] reconstruction =
                example.encode(fit.model(), STATES, (code, window) -> {}, request.runner(), request.progress());
        Map<String, Object> metrics = corpus.computeMetrics(points, fit.model());
        metrics.put("example_snr_db", Outcome.rounded(AudioClip.computeSnrDb(example.signal(), reconstruction)));
        metrics.put(
                "fields_with_inhibition",
                Arrays.stream(fields).filter(SpeechCochleagrams::hasInhibition).count());
        Figure figure = AudioPlots.addReconstruction(
                AudioPlots.addReceptiveFields(new Figure(), fit.model(), fields),
                corpus.frontEnd(),
                example.signal(),
                reconstruction);
        return new Outcome(
                metrics, Map.of("cochleagrams.png", DictionaryPlots.addLearningCurves(figure, fit)::writePng));
    }

    private static boolean hasInhibition(float[] field) {
        var range = IntStream.range(0, field.length).mapToDouble(i -> field[i]).summaryStatistics();
        return range.getMin() < -INHIBITION_FRACTION * range.getMax();
    }
}
