package org.spikesort.models.dgae;

import org.spikesort.compute.Runner;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;

/**
 * A tensor of diagonal slices: each feature of one image interacts only with the same feature of the other.
 *
 * @param diagonals one row per code unit
 */
record FactoredGate(Matrix diagonals) implements Gate {
    @Override
    public Matrix encode(MatrixPair features) {
        return computeCode(multiplyElementwise(features.x(), features.y()));
    }

    private Matrix computeCode(Matrix products) {
        Matrix code = MatrixMultiply.multiply(products, diagonals.transpose());
        float[] values = code.values();
        for (int i = 0; i < values.length; i++) {
            values[i] = Gate.sigmoid(values[i]);
        }
        return code;
    }

    @Override
    public Matrix transform(Matrix code, Matrix features) {
        return multiplyElementwise(MatrixMultiply.multiply(code, diagonals), features);
    }

    @Override
    public Pass forward(MatrixPair features, Matrix dropoutMask, Runner runner) {
        Matrix products = multiplyElementwise(features.x(), features.y());
        Matrix code = computeCode(products);
        Matrix maskedCode = multiplyElementwise(code, dropoutMask);
        Matrix gains = MatrixMultiply.multiply(maskedCode, diagonals);
        return new Pass() {
            @Override
            public MatrixPair getReconstruction() {
                return new MatrixPair(
                        multiplyElementwise(gains, features.y()), multiplyElementwise(gains, features.x()));
            }

            @Override
            public MatrixPair backward(MatrixPair errors, GradientConsumer gradientConsumer) {
                Matrix gainGradient = sumOfProducts(errors.x(), features.y(), errors.y(), features.x());
                Matrix activationGradient = MatrixMultiply.multiply(gainGradient, diagonals.transpose());
                for (int i = 0; i < code.values().length; i++) {
                    activationGradient.values()[i] *= maskedCode.values()[i] * (1 - code.values()[i]);
                }
                Matrix productGradient = MatrixMultiply.multiply(activationGradient, diagonals);
                Matrix gradient = MatrixMultiply.multiply(maskedCode.transpose(), gainGradient);
                MatrixMultiply.addProduct(activationGradient.transpose(), products, gradient);
                gradientConsumer.acceptGradient(diagonals.values(), gradient.values());
                return new MatrixPair(
                        sumOfProducts(productGradient, features.y(), gains, errors.y()),
                        sumOfProducts(productGradient, features.x(), gains, errors.x()));
            }
        };
    }

    private static Matrix multiplyElementwise(Matrix a, Matrix b) {
        float[] left = a.values();
        float[] right = b.values();
        float[] out = new float[a.rowCount() * a.columnCount()];
        for (int i = 0; i < out.length; i++) {
            out[i] = left[i] * right[i];
        }
        return Matrix.of(out, a.rowCount(), a.columnCount());
    }

    /** Returns {@code a b + c d}, element-wise. */
    private static Matrix sumOfProducts(Matrix a, Matrix b, Matrix c, Matrix d) {
        Matrix sum = multiplyElementwise(a, b);
        float[] left = c.values();
        float[] right = d.values();
        float[] out = sum.values();
        for (int i = 0; i < out.length; i++) {
            out[i] += left[i] * right[i];
        }
        return sum;
    }
}
