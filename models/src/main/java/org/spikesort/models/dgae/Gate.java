package org.spikesort.models.dgae;

import org.apache.commons.math3.util.FastMath;
import org.spikesort.compute.Runner;
import org.spikesort.compute.matrix.Matrix;

/**
 * The tensor W, which couples the features of two images and a code. Matrices are contiguous, with one row per pair.
 */
interface Gate {
    /** A matrix for each of the two images. */
    record MatrixPair(Matrix x, Matrix y) {
        Matrix get(int side) {
            return side == 0 ? x : y;
        }
    }

    /** The forward and backward pass of one batch. */
    interface Pass {
        /** Returns each image's features, reconstructed from the other's and the code (equations 4.4 and 4.5). */
        MatrixPair getReconstruction();

        /**
         * Given {@code errors}, the gradient with respect to the reconstructed features, passes the weight gradients to
         * {@code gradientConsumer} and returns the gradient with respect to the input features.
         */
        MatrixPair backward(MatrixPair errors, GradientConsumer gradientConsumer);
    }

    /** The code k (equation 4.3). */
    Matrix encode(MatrixPair features);

    /** Predicts the second image's features from the first image's {@code features} and {@code code}. */
    Matrix transform(Matrix code, Matrix features);

    /**
     * Runs a forward pass for training. The result is valid until this thread starts another pass.
     *
     * @param dropoutMask the factor by which dropout multiplies each entry of the code
     */
    Pass forward(MatrixPair features, Matrix dropoutMask, Runner runner);

    static float sigmoid(float activation) {
        return (float) (1 / (1 + FastMath.exp(-activation)));
    }
}
