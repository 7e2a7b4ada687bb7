package org.spikesort.experiments.dgae;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.media.image.TransformedPairs;
import org.spikesort.models.dgae.Dgae;
import org.spikesort.models.dgae.DgaeTrainer;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.HeatmapPanel;

/**
 * Evaluates a gated autoencoder on held-out pairs. Each pair is the target of an analogy, whose example is another
 * held-out pair with the same transformation.
 *
 * @param errorRatio the squared error of the predictions, divided by that of the untransformed images
 * @param accuracy the fraction of transformations identified by a linear classifier fitted to the training pairs' codes
 * @param figure the first analogy of each transformation
 */
record AnalogyScore(double errorRatio, double accuracy, Figure figure) {
    private static final int MAX_PAIRS = 5000;

    /** Added to the diagonal of the within-class scatter matrix to keep it invertible. */
    private static final double SCATTER_RIDGE = 1e-6;

    static AnalogyScore evaluateModel(
            Dgae model,
            TransformedPairs trainingPairs,
            TransformedPairs testPairs,
            IntFunction<String> names,
            Runner runner) {
        TransformedPairs trainingSample = trainingPairs.sampleSubset(MAX_PAIRS, new Random(0));
        TransformedPairs test = testPairs.sampleSubset(MAX_PAIRS, new Random(0));
        int[] labels = test.labels();
        List<Integer> examples = IntStream.range(0, labels.length)
                .mapToObj(i -> IntStream.rangeClosed(i + 1, i + labels.length)
                        .map(other -> other % labels.length)
                        .filter(other -> labels[other] == labels[i])
                        .findFirst()
                        .orElseThrow())
                .toList();
        float[][] codes = model.encode(test.first(), test.second(), runner);
        float[][] predictions = model.transform(DgaeFit.selectRows(codes, examples), test.first(), runner);
        int[] predictedLabels = classify(
                model.encode(trainingSample.first(), trainingSample.second(), runner), trainingSample.labels(), codes);
        List<HeatmapPanel> panels = new ArrayList<>();
        for (int label : Arrays.stream(labels).distinct().sorted().toArray()) {
            int i = IntStream.range(0, labels.length)
                    .filter(n -> labels[n] == label)
                    .findFirst()
                    .orElseThrow();
            int example = examples.get(i);
            panels.addAll(DgaePlots.createAnalogyPanels(
                    names.apply(label),
                    test.first()[example],
                    test.second()[example],
                    codes[example],
                    test.first()[i],
                    predictions[i],
                    test.second()[i]));
        }
        return new AnalogyScore(
                DataMatrices.computeMeanSquaredError(predictions, test.second())
                        / DataMatrices.computeMeanSquaredError(test.first(), test.second()),
                IntStream.range(0, labels.length)
                                .filter(i -> predictedLabels[i] == labels[i])
                                .count()
                        / (double) labels.length,
                new Figure()
                        .addCaption("A is to B as C is to the answer: a random unseen case of each movement")
                        .addGrid(114, 12, panels));
    }

    /** Returns the dimensions of the trained model, followed by this score. */
    Map<String, Object> toMetrics(DgaeTrainer.Result result) {
        Map<String, Object> metrics = DgaeFit.describeModel(result);
        Preconditions.require(
                Double.isFinite(errorRatio), "The unseen images do not change when they move. Give others.");
        metrics.put("error_ratio", Outcome.rounded(errorRatio));
        metrics.put("classifier_accuracy", Outcome.rounded(accuracy));
        return metrics;
    }

    /** Classifies {@code codes} by linear discriminant analysis: the nearest class mean under a shared covariance. */
    private static int[] classify(float[][] trainingCodes, int[] labels, float[][] codes) {
        int classCount = Arrays.stream(labels).max().orElseThrow() + 1;
        int dimension = trainingCodes[0].length;
        int[] counts = new int[classCount];
        Arrays.stream(labels).forEach(label -> counts[label]++);
        DMatrixRMaj means = new DMatrixRMaj(dimension, classCount);
        for (int i = 0; i < trainingCodes.length; i++) {
            for (int d = 0; d < dimension; d++) {
                means.add(d, labels[i], (double) trainingCodes[i][d] / counts[labels[i]]);
            }
        }
        DMatrixRMaj centred = new DMatrixRMaj(trainingCodes.length, dimension);
        for (int i = 0; i < trainingCodes.length; i++) {
            for (int d = 0; d < dimension; d++) {
                centred.set(i, d, trainingCodes[i][d] - means.get(d, labels[i]));
            }
        }
        DMatrixRMaj scatter = CommonOps_DDRM.identity(dimension);
        CommonOps_DDRM.scale(SCATTER_RIDGE, scatter);
        CommonOps_DDRM.multAddTransA(centred, centred, scatter);
        DMatrixRMaj weights = new DMatrixRMaj(dimension, classCount);
        CommonOps_DDRM.solve(scatter, means, weights);
        return Arrays.stream(codes)
                .mapToInt(code -> IntStream.range(0, classCount)
                        .boxed()
                        .max(Comparator.comparingDouble(label -> computeDiscriminant(code, weights, means, label)))
                        .orElseThrow())
                .toArray();
    }

    /**
     * Returns w . (code - mean / 2), where w and mean are column {@code label} of {@code weights} and {@code means}.
     */
    private static double computeDiscriminant(float[] code, DMatrixRMaj weights, DMatrixRMaj means, int label) {
        double sum = 0;
        for (int d = 0; d < code.length; d++) {
            sum += weights.get(d, label) * (code[d] - 0.5 * means.get(d, label));
        }
        return sum;
    }
}
