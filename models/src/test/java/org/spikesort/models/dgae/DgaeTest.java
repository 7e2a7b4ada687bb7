package org.spikesort.models.dgae;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.models.dgae.GatedAutoencoder.Form;

class DgaeTest {
    private static final Runner RUNNER = Runner.threads(2);
    private static final int LENGTH = 12;

    private final Random random = new Random(3);

    @ParameterizedTest
    @EnumSource
    void everyGradientAgreesWithFiniteDifferences(Form form) {
        GatedAutoencoder network = GatedAutoencoder.createRandom(form, 5, 4, 3, 7, random);
        List<float[]> arrays = new ArrayList<>(List.of(network.tensor()));
        for (TiedAffineLayer filters : List.of(network.x(), network.y())) {
            arrays.addAll(List.of(filters.weights(), filters.featureBias(), filters.inputBias()));
        }
        arrays.forEach(array -> System.arraycopy(drawNoise(1, array.length, 0.5)[0], 0, array, 0, array.length));
        float[][] x = drawNoise(6, 5, 1);
        float[][] y = drawNoise(6, 4, 1);
        float[][] dropoutMask = new float[6][7];
        IntStream.range(0, 42).forEach(i -> dropoutMask[i / 7][i % 7] = random.nextInt(5) == 0 ? 0 : 1.25f);
        Map<Object, float[]> gradients = new ConcurrentHashMap<>();
        double cost = network.computeGradients(
                Matrix.copyOf(x),
                Matrix.copyOf(y),
                Matrix.copyOf(dropoutMask),
                (weights, gradient) -> gradients.put(weights, gradient.clone()),
                RUNNER);
        assertEquals(computeCost(network, x, y, dropoutMask), cost, 1e-5 * cost);
        assertEquals(arrays.size(), gradients.size());
        for (float[] array : arrays) {
            for (int i = 0; i < array.length; i++) {
                float weight = array[i];
                float high = weight + 1e-4f;
                float low = weight - 1e-4f;
                array[i] = high;
                double above = computeCost(network, x, y, dropoutMask);
                array[i] = low;
                double slope = (above - computeCost(network, x, y, dropoutMask)) / (high - low);
                array[i] = weight;
                assertEquals(slope, gradients.get(array)[i], 1e-5 * (1 + Math.abs(slope)));
            }
        }
    }

    /** Equations 4.1 to 4.10, term by term in double precision. */
    private static double computeCost(GatedAutoencoder network, float[][] x, float[][] y, float[][] dropoutMask) {
        int size = network.getFeatureCount();
        double sum = 0;
        for (int n = 0; n < x.length; n++) {
            double[] fx = computeFeatures(network.x(), x[n]);
            double[] fy = computeFeatures(network.y(), y[n]);
            double[] reconstructedX = new double[size];
            double[] reconstructedY = new double[size];
            for (int h = 0; h < network.getCodeLength(); h++) {
                double activation = 0;
                for (int ij = 0; ij < size * size; ij++) {
                    activation += getWeight(network, h, ij) * fx[ij / size] * fy[ij % size];
                }
                double code = dropoutMask[n][h] / (1 + Math.exp(-activation));
                for (int ij = 0; ij < size * size; ij++) {
                    reconstructedX[ij / size] += getWeight(network, h, ij) * code * fy[ij % size];
                    reconstructedY[ij % size] += getWeight(network, h, ij) * code * fx[ij / size];
                }
            }
            sum += computeSquaredError(network.x(), reconstructedX, x[n])
                    + computeSquaredError(network.y(), reconstructedY, y[n]);
        }
        return sum / x.length / (x[0].length + y[0].length);
    }

    private static double getWeight(GatedAutoencoder network, int h, int ij) {
        int size = network.getFeatureCount();
        if (network.form() == Form.FULL) {
            return network.tensor()[h][ij];
        }
        return ij / size == ij % size ? network.tensor()[0][h * size + ij % size] : 0;
    }

    private static double[] computeFeatures(TiedAffineLayer filters, float[] input) {
        return IntStream.range(0, filters.featureBias().length)
                .mapToDouble(i -> filters.featureBias()[i]
                        + IntStream.range(0, input.length)
                                .mapToDouble(d -> (double) filters.weights()[i * input.length + d] * input[d])
                                .sum())
                .toArray();
    }

    private static double computeSquaredError(TiedAffineLayer filters, double[] reconstructed, float[] target) {
        double sum = 0;
        for (int d = 0; d < target.length; d++) {
            double residual = (double) filters.inputBias()[d] - target[d];
            for (int i = 0; i < reconstructed.length; i++) {
                residual += filters.weights()[i * target.length + d] * reconstructed[i];
            }
            sum += residual * residual;
        }
        return sum;
    }

    @ParameterizedTest
    @EnumSource
    void answersAnalogiesAtAnyBrightnessAndContrast(Form form) {
        float[][] x = drawNoise(3000, LENGTH, 1);
        Dgae model = createSmallTrainer(form, 1000, 0.3)
                .train(x, rollRows(x), RUNNER, Progress.NONE)
                .model();
        float[][] a = drawNoise(300, LENGTH, 1e-3);
        float[][] c = drawNoise(300, LENGTH, 50);
        Arrays.stream(c).forEach(row -> IntStream.range(0, LENGTH).forEach(i -> row[i] += 500));
        double ratio = computeSquaredDistance(model.completeAnalogy(a, rollRows(a), c, RUNNER), rollRows(c))
                / computeSquaredDistance(c, rollRows(c));
        assertTrue(ratio < 0.2, "error ratio " + ratio);
        float[][] flat = {new float[LENGTH]};
        assertArrayEquals(flat[0], model.completeAnalogy(flat, flat, flat, RUNNER)[0], 0);
    }

    @ParameterizedTest
    @EnumSource
    void givesSameWeightsOnAnyThreadCount(Form form) {
        float[][] x = drawNoise(500, LENGTH, 1);
        DgaeTrainer trainer = createSmallTrainer(form, 20, 0.3);
        assertArrayEquals(
                trainer.train(x, rollRows(x), Runner.threads(1), Progress.NONE)
                        .model()
                        .network()
                        .tensor(),
                trainer.train(x, rollRows(x), Runner.threads(3), Progress.NONE)
                        .model()
                        .network()
                        .tensor());
    }

    @Test
    void reportsDivergence() {
        float[][] x = drawNoise(500, LENGTH, 1);
        Exception e = assertThrows(
                ArithmeticException.class,
                () -> createSmallTrainer(Form.FACTORED, 100, 1e4).train(x, rollRows(x), RUNNER, Progress.NONE));
        assertTrue(e.getMessage().contains("--rate"));
    }

    @Test
    void matchesLookAheadFormOfNesterovMomentum() {
        float[] weight = {1};
        Nesterov nesterov = new Nesterov(0.9);
        double position = 1;
        double velocity = 0;
        for (int iteration = 0; iteration < 10; iteration++) {
            nesterov.createUpdater(0.1).acceptGradient(weight, weight.clone());
            velocity = 0.9 * velocity - 0.1 * (position + 0.9 * velocity);
            position += velocity;
            assertEquals(position + 0.9 * velocity, weight[0], 1e-6);
        }
    }

    @Test
    void recoversKnownComponentsWithDenseAndTruncatedSolvers() {
        float[][] rows = drawNoise(2000, 40, 0.05);
        Arrays.stream(rows).forEach(row -> {
            row[7] += (float) (3 + 4 * random.nextGaussian());
            row[30] += (float) random.nextGaussian();
        });
        for (int maxComponents : new int[] {40, 6}) {
            Pca pca = Pca.fit(Matrix.copyOf(rows), 0.99, 1, maxComponents, random);
            assertEquals(2, pca.getComponentCount());
            assertEquals(1, Math.abs(pca.axes()[7]), 1e-3);
            assertEquals(1, Math.abs(pca.axes()[40 + 30]), 1e-3);
            assertArrayEquals(new float[] {4, 1}, pca.scales(), 0.15f);
            assertArrayEquals(
                    rows[0],
                    pca.reconstructRows(pca.project(Matrix.copyOf(rows))).copyRow(0),
                    0.25f);
        }
    }

    private static DgaeTrainer createSmallTrainer(Form form, int steps, double rate) {
        return new DgaeTrainer(form, form == Form.FULL ? 0 : 48, 8, 0.999, true, steps, 50, rate, 0.9, 0.05, 1);
    }

    /** Shifts row n circularly by {@code n % 3 - 1} positions. */
    private static float[][] rollRows(float[][] rows) {
        float[][] rolled = new float[rows.length][LENGTH];
        for (int n = 0; n < rows.length; n++) {
            for (int i = 0; i < LENGTH; i++) {
                rolled[n][Math.floorMod(i + n % 3 - 1, LENGTH)] = rows[n][i];
            }
        }
        return rolled;
    }

    private float[][] drawNoise(int rows, int columns, double standardDeviation) {
        float[][] noise = new float[rows][columns];
        IntStream.range(0, rows * columns)
                .forEach(i -> noise[i / columns][i % columns] = (float) (standardDeviation * random.nextGaussian()));
        return noise;
    }

    private static double computeSquaredDistance(float[][] a, float[][] b) {
        return IntStream.range(0, a.length * LENGTH)
                .mapToDouble(i -> Math.pow(a[i / LENGTH][i % LENGTH] - b[i / LENGTH][i % LENGTH], 2))
                .sum();
    }
}
