package org.spikesort.models.dgae;

import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;
import org.spikesort.compute.signal.ScratchBuffer;

/**
 * The thesis's full tensor, in which all features interact. A code unit depends only on its own slice, so a training
 * step reads each slice from memory only twice: in the forward pass, and for its gradients and update.
 *
 * @param slices for each code unit, a square matrix with one row per feature of the first image
 * @param size the number of features
 */
record FullGate(float[][] slices, int size) implements Gate {
    private static final int SLICES_PER_TASK = 5;

    private static final ScratchBuffer MAPPED_X = new ScratchBuffer();
    private static final ScratchBuffer MAPPED_Y = new ScratchBuffer();
    private static final ScratchBuffer LEFT = new ScratchBuffer();
    private static final ScratchBuffer RIGHT = new ScratchBuffer();
    private static final ScratchBuffer GRADIENT = new ScratchBuffer();

    @Override
    public Matrix encode(MatrixPair features) {
        Matrix code = Matrix.zeros(features.x().rowCount(), slices.length);
        for (int h = 0; h < slices.length; h++) {
            Matrix mapped = getZeroedMatrix(LEFT, code.rowCount());
            MatrixMultiply.addProduct(features.x(), getSlice(h), mapped);
            for (int row = 0; row < code.rowCount(); row++) {
                code.values()[code.indexOf(row, h)] = Gate.sigmoid(dot(mapped, features.y(), row));
            }
        }
        return code;
    }

    @Override
    public Matrix transform(Matrix code, Matrix features) {
        Matrix out = Matrix.zeros(code.rowCount(), size);
        for (int h = 0; h < slices.length; h++) {
            Matrix scaled = getZeroedMatrix(LEFT, code.rowCount());
            for (int row = 0; row < code.rowCount(); row++) {
                addRow(scaled, features, row, code.get(row, h));
            }
            MatrixMultiply.addProduct(scaled, getSlice(h), out);
        }
        return out;
    }

    @Override
    public Pass forward(MatrixPair features, Matrix dropoutMask, Runner runner) {
        return new FullPass(features, dropoutMask, runner);
    }

    private final class FullPass implements Pass {
        private final MatrixPair features;
        private final Matrix dropoutMask;
        private final Runner runner;
        private final int pairCount;
        private final Matrix code;

        /**
         * For each slice, stacked: the first image's features times the slice, and the second's times its transpose.
         */
        private final MatrixPair mapped;

        private final MatrixPair reconstructed;

        FullPass(MatrixPair features, Matrix dropoutMask, Runner runner) {
            this.features = features;
            this.dropoutMask = dropoutMask;
            this.runner = runner;
            pairCount = dropoutMask.rowCount();
            code = Matrix.zeros(pairCount, slices.length);
            int rows = slices.length * pairCount;
            mapped = new MatrixPair(
                    Matrix.of(MAPPED_X.get(rows * size), rows, size), Matrix.of(MAPPED_Y.get(rows * size), rows, size));
            reconstructed = sumOverSlices(this::forwardSlice);
        }

        @Override
        public MatrixPair getReconstruction() {
            return reconstructed;
        }

        @Override
        public MatrixPair backward(MatrixPair errors, GradientConsumer gradientConsumer) {
            return sumOverSlices((sums, h) -> backwardSlice(sums, h, errors, gradientConsumer));
        }

        private void forwardSlice(MatrixPair sums, int h) {
            Matrix fromX = clearMatrix(mapped.x().sliceRows(h * pairCount, pairCount));
            Matrix fromY = clearMatrix(mapped.y().sliceRows(h * pairCount, pairCount));
            MatrixMultiply.addProduct(features.x(), getSlice(h), fromX);
            MatrixMultiply.addProduct(features.y(), getSlice(h).transpose(), fromY);
            for (int row = 0; row < pairCount; row++) {
                float unit = Gate.sigmoid(dot(fromX, features.y(), row));
                code.values()[code.indexOf(row, h)] = unit;
                addRow(sums.x(), fromY, row, unit * dropoutMask.get(row, h));
                addRow(sums.y(), fromX, row, unit * dropoutMask.get(row, h));
            }
        }

        /**
         * Backpropagates through slice {@code h}. Its gradient is {@code [fx; k ex]' [k ey + da fy; fy]}, for the
         * errors e and the gradient da with respect to the unit's activation.
         */
        private void backwardSlice(MatrixPair sums, int h, MatrixPair errors, GradientConsumer gradientConsumer) {
            Matrix fromX = mapped.x().sliceRows(h * pairCount, pairCount);
            Matrix fromY = mapped.y().sliceRows(h * pairCount, pairCount);
            Matrix left = getZeroedMatrix(LEFT, 2 * pairCount);
            Matrix right = getZeroedMatrix(RIGHT, 2 * pairCount);
            Matrix gatedX = left.sliceRows(pairCount, pairCount);
            Matrix gatedY = right.sliceRows(0, pairCount);
            Matrix ungatedY = right.sliceRows(pairCount, pairCount);
            for (int row = 0; row < pairCount; row++) {
                float unit = code.get(row, h) * dropoutMask.get(row, h);
                float activationGradient =
                        (dot(fromX, errors.y(), row) + dot(fromY, errors.x(), row)) * unit * (1 - code.get(row, h));
                addRow(left, features.x(), row, 1);
                addRow(gatedX, errors.x(), row, unit);
                addRow(gatedY, errors.y(), row, unit);
                addRow(gatedY, features.y(), row, activationGradient);
                addRow(ungatedY, features.y(), row, 1);
                addRow(sums.y(), fromX, row, activationGradient);
            }
            MatrixMultiply.addProduct(gatedX, getSlice(h), sums.y());
            MatrixMultiply.addProduct(gatedY, getSlice(h).transpose(), sums.x());
            Matrix gradient = getZeroedMatrix(GRADIENT, size);
            MatrixMultiply.addProduct(left.transpose(), right, gradient);
            gradientConsumer.acceptGradient(slices[h], gradient.values());
        }

        /**
         * Sums {@code addSlice} over all slices. Tasks write to parts of shared arrays, so this requires a thread
         * runner.
         */
        private MatrixPair sumOverSlices(ObjIntConsumer<MatrixPair> addSlice) {
            MatrixPair total = new MatrixPair(Matrix.zeros(pairCount, size), Matrix.zeros(pairCount, size));
            runner.run(
                    Math.ceilDiv(slices.length, SLICES_PER_TASK),
                    task -> {
                        MatrixPair sums = new MatrixPair(Matrix.zeros(pairCount, size), Matrix.zeros(pairCount, size));
                        for (int h = task * SLICES_PER_TASK;
                                h < Math.min(slices.length, (task + 1) * SLICES_PER_TASK);
                                h++) {
                            addSlice.accept(sums, h);
                        }
                        return sums;
                    },
                    sums -> {
                        Kernels.BEST.addScaled(
                                total.x().values(),
                                0,
                                pairCount * size,
                                sums.x().values(),
                                0,
                                1);
                        Kernels.BEST.addScaled(
                                total.y().values(),
                                0,
                                pairCount * size,
                                sums.y().values(),
                                0,
                                1);
                    });
            return total;
        }
    }

    private Matrix getSlice(int h) {
        return Matrix.of(slices[h], size, size);
    }

    private Matrix getZeroedMatrix(ScratchBuffer scratch, int rows) {
        return clearMatrix(Matrix.of(scratch.get(rows * size), rows, size));
    }

    private static Matrix clearMatrix(Matrix matrix) {
        Arrays.fill(matrix.values(), matrix.offset(), matrix.indexOf(matrix.rowCount(), 0), 0);
        return matrix;
    }

    private float dot(Matrix a, Matrix b, int row) {
        return Kernels.BEST.dot(a.values(), a.indexOf(row, 0), b.values(), b.indexOf(row, 0), size);
    }

    private void addRow(Matrix out, Matrix source, int row, float scale) {
        Kernels.BEST.addScaled(out.values(), out.indexOf(row, 0), size, source.values(), source.indexOf(row, 0), scale);
    }
}
