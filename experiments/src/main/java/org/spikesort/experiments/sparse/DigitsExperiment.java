package org.spikesort.experiments.sparse;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.statistics.Quantiles;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.io.array.Idx;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.nmf.Nmf;
import org.spikesort.models.noisyor.NoisyOr;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.models.sparse.PosteriorSummary;
import org.spikesort.models.sparse.SparseModel;
import org.spikesort.report.plot.Figure;

/** From the slides: binary NMF on handwritten digits, and noisy-OR on the same digits after binarisation. */
record DigitsExperiment(ModelType type) implements Experiment.Method {
    static final String MNIST_SOURCE = "MNIST's t10k-images-idx3-ubyte.gz, from yann.lecun.com/exdb/mnist";
    private static final int ELEMENTS = 50;
    private static final int FULL_ELEMENTS = 100;
    private static final int POINTS = 3000;
    private static final int MIN_POINTS = 100;
    private static final int ITERATIONS = 60;
    private static final Truncation STATES =
            new Truncation(14, 12, 1).withMargin(4).preselectingInTurn();
    private static final float INITIAL_SCALE = 0.1f;
    private static final int PLOTTED_DIGITS = 10;

    /** One in this many digits is held out for the test. */
    private static final int TEST_EVERY = 10;

    @Override
    public Outcome run(Request request) {
        request.requireMaxInputs(1);
        float[][] images = request.inputs().isEmpty()
                ? SegmentDigits.sampleDigits(POINTS / 3, new Random(request.seed()))
                : readImages(request.inputs().get(0));
        Preconditions.require(
                images.length >= MIN_POINTS,
                "There are " + images.length + " images, but " + MIN_POINTS + " are needed.");
        DataValidator.requireValidValues(ModelType.NMF, images);
        float[][] normalised = normaliseImages(request.full() ? images : DataMatrices.subsampleEvenly(images, POINTS));
        float[][] training = selectSplit(normalised, false);
        float[][] test = selectSplit(normalised, true);
        Fitter fitter = request.createFitter(STATES);
        Fitter.Result<?> fit = trainModel(fitter, request.full() ? FULL_ELEMENTS : ELEMENTS, training);
        SparseModel model = fit.model();
        SavedModel saved = new SavedModel(type, model, STATES);
        List<PosteriorSummary> codes = ModelUse.encode(saved, test, request.runner(), request.progress());
        float[][] reconstruction = ModelUse.rows(codes, PosteriorSummary::reconstruction);
        String source = request.inputs().isEmpty()
                ? "drawn digits of seven segments. The original is " + MNIST_SOURCE
                : request.inputs().get(0).getFileName().toString();
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("data", source);
        metrics.put("training_digits", training.length);
        metrics.put("test_digits", test.length);
        metrics.put("elements", model.size());
        metrics.put("active_in_a_test_digit", Outcome.rounded(ModelUse.computeMeanActiveCount(codes)));
        metrics.put(
                "element_ink_over_digit",
                Outcome.rounded(computeMedianPixelSum(model.elements()) / computeMedianPixelSum(training)));
        metrics.put("test_variance_explained", Outcome.rounded(computeExplainedVariance(test, reconstruction)));
        Figure figure =
                DictionaryPlots.addRows(new Figure().addCaption("Elements. Data: " + source), model.elements(), true);
        DictionaryPlots.addRows(
                figure.addCaption("Digits that were not learned from"), Arrays.copyOf(test, PLOTTED_DIGITS), true);
        DictionaryPlots.addRows(
                figure.addCaption("Their reconstructions"), Arrays.copyOf(reconstruction, PLOTTED_DIGITS), true);
        return new Outcome(
                metrics,
                Map.of(
                        "digits.png",
                        DictionaryPlots.addLearningCurves(figure, fit)::writePng,
                        Outcome.MODEL,
                        saved.toFile()::writeInPlace));
    }

    /**
     * Trains from attenuated initial elements, so that a digit needs many. At full amplitude each would stay a whole
     * digit.
     */
    private Fitter.Result<?> trainModel(Fitter fitter, int elements, float[][] digits) {
        Schedule schedule = Schedule.plain(ITERATIONS);
        if (type == ModelType.NMF) {
            DscParameters initial = new Nmf(elements).start(digits, 0, fitter.seed());
            DscParameters attenuated = initial.withWeights(attenuateWeights(initial.getWeights()));
            return fitter.resume(new Nmf(elements), Fitter.Result.of(attenuated), schedule, digits);
        }
        CausesModel initial = NoisyOr.of(elements).start(digits, 0, fitter.seed());
        CausesModel attenuated = initial.with(
                Arrays.stream(initial.elements())
                        .map(DigitsExperiment::attenuateWeights)
                        .toArray(float[][]::new),
                initial.sigma(),
                initial.leak());
        return fitter.resume(NoisyOr.of(elements), Fitter.Result.of(attenuated), schedule, digits);
    }

    private static float[] attenuateWeights(float[] values) {
        float[] attenuated = new float[values.length];
        Kernels.BEST.addScaled(attenuated, 0, attenuated.length, values, 0, INITIAL_SCALE);
        return attenuated;
    }

    private static float[][] readImages(Path file) {
        return Idx.hasIdxName(file) ? Idx.read(file) : MatrixReader.read(file);
    }

    /** Scales {@code images} in place to a maximum of 1, and for noisy-OR rounds them to 0 or 1. */
    private float[][] normaliseImages(float[][] images) {
        DataValidator.requireVariation(images);
        double peak = DataMatrices.findMaxAbs(images);
        for (float[] image : images) {
            for (int d = 0; d < image.length; d++) {
                image[d] = (float) (type == ModelType.NOISY_OR ? Math.rint(image[d] / peak) : image[d] / peak);
            }
        }
        return images;
    }

    private static float[][] selectSplit(float[][] images, boolean test) {
        return IntStream.range(0, images.length)
                .filter(n -> (n % TEST_EVERY == 0) == test)
                .mapToObj(n -> images[n])
                .toArray(float[][]::new);
    }

    private static double computeMedianPixelSum(float[][] images) {
        return Quantiles.selectUpperMedian(Arrays.stream(images)
                .mapToDouble(image -> IntStream.range(0, image.length)
                        .mapToDouble(d -> image[d])
                        .sum())
                .toArray());
    }

    private static double computeExplainedVariance(float[][] images, float[][] reconstruction) {
        return 1
                - DataMatrices.computeMeanSquaredError(images, reconstruction)
                        / Math.pow(
                                DataMatrices.computeMoments(images, images[0].length)
                                        .standardDeviation(),
                                2);
    }
}
