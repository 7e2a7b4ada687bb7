package org.spikesort.experiments.audio;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.statistics.Quantiles;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.sparse.DictionaryPlots;
import org.spikesort.media.audio.AudioClip;
import org.spikesort.media.audio.AudioWindows;
import org.spikesort.models.dsc.Discrete;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.Plot;

/**
 * The thesis's sections 2.3.4 and 3.3.2: DSC and iDSC on windows of speech, with its initialisations and schedules. The
 * thesis does not state H', gamma, beta or the element length.
 */
record SpeechWaveforms(boolean shifting) implements Experiment.Method {
    private static final float[] VALUES = {-2, -1, 1, 2};
    private static final int ELEMENT_LENGTH = 90;

    /** An element is localised if some third of its length contains more than this fraction of its energy. */
    private static final double LOCALISED_ENERGY_FRACTION = 2.0 / 3;

    @Override
    public Outcome run(Request request) {
        Corpus corpus = Corpus.read(
                Corpus.listFiles(request), false, AudioLearning.WINDOW_SAMPLES, request.runner(), request.progress());
        float[][] points = corpus.sampleWindows(request.full() ? 100_000 : shifting ? 5000 : 20_000, !shifting);
        DictionaryShape shape = shifting
                ? DictionaryShape.idsc(60, AudioLearning.WINDOW_SAMPLES, ELEMENT_LENGTH)
                : DictionaryShape.dsc(100, AudioLearning.WINDOW_SAMPLES);
        Corpus.requireEnoughWindows(points, shape.elements());
        Truncation states = new Truncation(6, 4, shifting ? 2 : 1).withMargin(5).preselectingInTurn();
        Schedule schedule = Schedule.plain(request.full() ? 200 : 60)
                .withTemperature(new Ramp(shifting ? 10 : 1.0 / 9, 0, 0, 0.25))
                .withNoise(shifting ? new Ramp(0.1, 0, 0.1, 0.25) : Ramp.ZERO)
                .withCut(new Ramp(0, 1, 0.1, 0.4));
        Fitter fitter = request.createFitter(states);
        Discrete family = new Discrete(shape, VALUES);
        Fitter.Result<DscParameters> fit = shifting
                ? fitter.follow(family, schedule, points)
                : fitter.resume(
                        family,
                        Fitter.Result.of(initialiseParameters(shape, points, new Random(request.seed()))),
                        schedule,
                        points);
        DscParameters model = fit.model();
        AudioWindows example = corpus.selectExample();
        float[] reconstruction =
                example.encode(model, states, (code, window) -> {}, request.runner(), request.progress());
        Map<String, Object> metrics = corpus.computeMetrics(points, model);
        metrics.put("iterations", schedule.iterations());
        metrics.put("example_snr_db", Outcome.rounded(AudioClip.computeSnrDb(example.signal(), reconstruction)));
        metrics.put(
                "localised",
                Arrays.stream(model.elements())
                        .filter(SpeechWaveforms::isLocalised)
                        .count());
        metrics.put(
                "centred",
                Arrays.stream(model.elements())
                        .filter(element ->
                                isLocalised(element) && computeEnergyFraction(element, element.length / 3) > 0.5)
                        .count());
        Figure figure = AudioPlots.addReconstruction(
                        AudioPlots.addElements(new Figure(), model),
                        corpus.frontEnd(),
                        example.signal(),
                        reconstruction)
                .addRow(
                        280,
                        DictionaryPlots.addPrior(
                                new Plot("Prior", "value", "")
                                        .setYRange(
                                                0,
                                                1.2
                                                        * Arrays.stream(model.getPriors()[0])
                                                                .max()
                                                                .orElseThrow()),
                                "",
                                model),
                        DictionaryPlots.plotLearningCurve("Sigma", fit, Fitter.Iteration::sigma),
                        DictionaryPlots.plotLearningCurve(
                                "Active elements in a point", fit, Fitter.Iteration::crowdedness));
        return new Outcome(metrics, Map.of("speech.png", figure::writePng));
    }

    /** Initialises each element with a window of at least median RMS, and the prior with random probabilities. */
    private static DscParameters initialiseParameters(DictionaryShape shape, float[][] points, Random random) {
        double median = Quantiles.selectUpperMedian(
                Arrays.stream(points).mapToDouble(AudioClip::computeRms).toArray());
        List<float[]> aboveMedian = new ArrayList<>(Arrays.stream(points)
                .filter(point -> AudioClip.computeRms(point) >= median)
                .toList());
        Collections.shuffle(aboveMedian, random);
        double[] weights = random.doubles(VALUES.length, 0.1, 1).toArray();
        double total = Arrays.stream(weights).sum() * shape.elements();
        return DscParameters.withSharedPrior(
                shape,
                VALUES,
                shape.joinElements(aboveMedian.toArray(float[][]::new)),
                Arrays.stream(weights).map(weight -> weight / total).toArray(),
                1);
    }

    private static boolean isLocalised(float[] element) {
        return IntStream.rangeClosed(0, element.length - element.length / 3)
                .anyMatch(from -> computeEnergyFraction(element, from) > LOCALISED_ENERGY_FRACTION);
    }

    /** Returns the fraction of the energy of {@code element} in the third of its length that starts at {@code from}. */
    private static double computeEnergyFraction(float[] element, int from) {
        return Math.pow(
                        AudioClip.computeRms(Arrays.copyOfRange(element, from, from + element.length / 3))
                                / AudioClip.computeRms(element),
                        2)
                / 3;
    }
}
