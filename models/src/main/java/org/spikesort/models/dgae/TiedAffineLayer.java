package org.spikesort.models.dgae;

import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;

/**
 * The affine maps between one image and its features, with tied weights (equations 4.1 and 4.6).
 *
 * @param weights U or V in row-major order, with one row per feature
 * @param featureBias the encoder bias (b)
 * @param inputBias the decoder bias (c)
 */
public record TiedAffineLayer(float[] weights, float[] featureBias, float[] inputBias) {
    public TiedAffineLayer {
        if (weights.length != (long) featureBias.length * inputBias.length || weights.length == 0) {
            throw new IllegalArgumentException(
                    "layer size mismatch: weights has " + weights.length + " values, expected " + featureBias.length
                            + " features x " + inputBias.length + " inputs, both positive");
        }
    }

    private Matrix getWeightMatrix() {
        return Matrix.of(weights, featureBias.length, inputBias.length);
    }

    Matrix encode(Matrix inputs) {
        return applyAffine(inputs, getWeightMatrix().transpose(), featureBias);
    }

    Matrix decode(Matrix features) {
        return applyAffine(features, getWeightMatrix(), inputBias);
    }

    /** Backpropagates {@code errors}, the gradient with respect to the decoder's output, to the decoded features. */
    Matrix backward(Matrix errors) {
        return MatrixMultiply.multiply(errors, getWeightMatrix().transpose());
    }

    /** Passes the gradients of both uses of the weights, encoding and decoding, to {@code gradientConsumer}. */
    void computeGradients(
            Matrix inputs,
            Matrix featureGradient,
            Matrix reconstructed,
            Matrix errors,
            GradientConsumer gradientConsumer) {
        Matrix gradient = MatrixMultiply.multiply(featureGradient.transpose(), inputs);
        MatrixMultiply.addProduct(reconstructed.transpose(), errors, gradient);
        gradientConsumer.acceptGradient(weights, gradient.values());
        gradientConsumer.acceptGradient(featureBias, sumColumns(featureGradient));
        gradientConsumer.acceptGradient(inputBias, sumColumns(errors));
    }

    private static Matrix applyAffine(Matrix rows, Matrix map, float[] bias) {
        float[][] biases = new float[rows.rowCount()][];
        Arrays.fill(biases, bias);
        Matrix out = Matrix.copyOf(biases);
        MatrixMultiply.addProduct(rows, map, out);
        return out;
    }

    private static float[] sumColumns(Matrix matrix) {
        float[] sums = new float[matrix.columnCount()];
        for (int row = 0; row < matrix.rowCount(); row++) {
            Kernels.BEST.addScaled(sums, 0, sums.length, matrix.values(), matrix.indexOf(row, 0), 1);
        }
        return sums;
    }
}
