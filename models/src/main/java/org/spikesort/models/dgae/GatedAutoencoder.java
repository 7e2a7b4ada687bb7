package org.spikesort.models.dgae;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.models.dgae.Gate.MatrixPair;

/**
 * The gated autoencoder of the thesis's equations 4.1 to 4.10.
 *
 * @param tensor W: one square row-major slice per code unit or, if factored, one array of all diagonals
 */
public record GatedAutoencoder(Form form, TiedAffineLayer x, TiedAffineLayer y, float[][] tensor) {
    /** Whether each feature of one image interacts with all features of the other, or only with the same one. */
    public enum Form {
        FULL,
        FACTORED
    }

    public GatedAutoencoder {
        int size = x.featureBias().length;
        boolean sizesMatch = form == Form.FULL
                ? tensor.length > 0 && Arrays.stream(tensor).allMatch(slice -> slice.length == (long) size * size)
                : tensor.length == 1 && tensor[0].length > 0 && tensor[0].length % size == 0;
        if (!sizesMatch || y.featureBias().length != size) {
            throw new IllegalArgumentException("tensor size mismatch: a " + form + " tensor with slice lengths "
                    + Arrays.stream(tensor)
                            .map(slice -> slice.length)
                            .distinct()
                            .toList() + " does not match layers of " + size + " and " + y.featureBias().length
                    + " features");
        }
    }

    /** Creates a network with small random weights, for inputs whose entries have a variance near 1. */
    public static GatedAutoencoder createRandom(
            Form form, int xSize, int ySize, int features, int codes, Random random) {
        float[][] tensor = new float[form == Form.FULL ? codes : 1][];
        Arrays.setAll(
                tensor,
                h -> form == Form.FULL
                        ? drawUniform(features * features, 0.3 / features, random)
                        : drawUniform(codes * features, 1 / Math.sqrt(features), random));
        return new GatedAutoencoder(
                form, createRandomLayer(features, xSize, random), createRandomLayer(features, ySize, random), tensor);
    }

    private static TiedAffineLayer createRandomLayer(int features, int size, Random random) {
        return new TiedAffineLayer(
                drawUniform(features * size, 1 / Math.sqrt(size), random), new float[features], new float[size]);
    }

    private static float[] drawUniform(int length, double standardDeviation, Random random) {
        float[] values = new float[length];
        double width = Math.sqrt(12) * standardDeviation;
        for (int i = 0; i < length; i++) {
            values[i] = (float) (width * (random.nextFloat() - 0.5));
        }
        return values;
    }

    /** The number of features of each image (K). */
    public int getFeatureCount() {
        return x.featureBias().length;
    }

    /** The length of a code (H). */
    public int getCodeLength() {
        return form == Form.FULL ? tensor.length : tensor[0].length / getFeatureCount();
    }

    private Gate createGate() {
        return form == Form.FULL
                ? new FullGate(tensor, getFeatureCount())
                : new FactoredGate(Matrix.of(tensor[0], getCodeLength(), getFeatureCount()));
    }

    /** For each row, the code of the transformation from the first input to the second. */
    Matrix encode(Matrix first, Matrix second) {
        return createGate().encode(new MatrixPair(x.encode(first), y.encode(second)));
    }

    /** Applies the transformation in each row of {@code code} to the same row of {@code inputs}. */
    Matrix transform(Matrix code, Matrix inputs) {
        return y.decode(createGate().transform(code, x.encode(inputs)));
    }

    /**
     * Passes the gradients of the cost to {@code gradientConsumer}, and returns the cost: the squared error of
     * reconstructing each input from the other, averaged over the entries of both.
     *
     * @param dropoutMask the factor by which dropout multiplies each entry of the code
     */
    double computeGradients(
            Matrix first, Matrix second, Matrix dropoutMask, GradientConsumer gradientConsumer, Runner runner) {
        List<TiedAffineLayer> filters = List.of(x, y);
        List<Matrix> inputs = List.of(first, second);
        List<Matrix> features = runner.map(2, side -> filters.get(side).encode(inputs.get(side)));
        Gate.Pass pass = createGate().forward(new MatrixPair(features.get(0), features.get(1)), dropoutMask, runner);
        MatrixPair reconstructed = pass.getReconstruction();
        float weight = 2f / first.rowCount() / (first.columnCount() + second.columnCount());
        List<ReconstructionLoss> losses = runner.map(
                2,
                side -> ReconstructionLoss.computeLoss(
                        filters.get(side), reconstructed.get(side), inputs.get(side), weight));
        MatrixPair featureGradient = pass.backward(
                new MatrixPair(
                        losses.get(0).reconstructionGradient(), losses.get(1).reconstructionGradient()),
                gradientConsumer);
        return runner
                .map(2, side -> {
                    ReconstructionLoss loss = losses.get(side);
                    filters.get(side)
                            .computeGradients(
                                    inputs.get(side),
                                    featureGradient.get(side),
                                    reconstructed.get(side),
                                    loss.outputGradient(),
                                    gradientConsumer);
                    return loss.cost();
                })
                .stream()
                .mapToDouble(cost -> cost)
                .sum();
    }

    /** One input's term of the cost, with its gradients with respect to the output and the reconstructed features. */
    private record ReconstructionLoss(double cost, Matrix outputGradient, Matrix reconstructionGradient) {
        static ReconstructionLoss computeLoss(
                TiedAffineLayer filters, Matrix reconstructed, Matrix target, float weight) {
            Matrix errors = filters.decode(reconstructed);
            float[] values = errors.values();
            Kernels.BEST.addScaled(values, 0, values.length, target.values(), target.offset(), -1);
            double cost = 0.5 * weight * Kernels.BEST.dot(values, 0, values, 0, values.length);
            for (int i = 0; i < values.length; i++) {
                values[i] *= weight;
            }
            return new ReconstructionLoss(cost, errors, filters.backward(errors));
        }
    }
}
