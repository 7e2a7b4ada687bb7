package org.spikesort.models.dgae;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.models.dgae.Gate.MatrixPair;

/**
 * A trained deep gated autoencoder (the thesis's chapter 4), with its preprocessing. Images are rows.
 *
 * @param normalised whether each pair's brightness and contrast are removed first
 */
public record Dgae(boolean normalised, Pca x, Pca y, GatedAutoencoder network) {
    private static final int ROWS_PER_TASK = 200;

    public Dgae {
        if (x.getComponentCount() != network.x().inputBias().length
                || y.getComponentCount() != network.y().inputBias().length) {
            throw new IllegalArgumentException(
                    "the PCAs have " + x.getComponentCount() + " and " + y.getComponentCount()
                            + " components, but the network has " + network.x().inputBias().length + " and "
                            + network.y().inputBias().length + " inputs");
        }
    }

    /** For each row, the code of the transformation that turns the first image into the second. */
    public float[][] encode(float[][] first, float[][] second, Runner runner) {
        return mapRowBlocks(first.length, runner, (from, to) -> {
            MatrixPair pair = projectPairs(Arrays.copyOfRange(first, from, to), Arrays.copyOfRange(second, from, to));
            return network.encode(pair.x(), pair.y())::copyRow;
        });
    }

    /** Applies the transformation in each row of {@code codes} to the same row of {@code images}. */
    public float[][] transform(float[][] codes, float[][] images, Runner runner) {
        return mapRowBlocks(images.length, runner, (from, to) -> {
            float[][] block = Arrays.copyOfRange(images, from, to);
            ContrastNormalisation normalisation = ContrastNormalisation.measureRows(block, normalised);
            Matrix code = Matrix.copyOf(Arrays.copyOfRange(codes, from, to));
            Matrix inputs = x.project(normalisation.normaliseRows(block));
            float[] rmsValues = computeRms(inputs, inputs);
            Matrix result = y.reconstructRows(
                    scaleRows(network.transform(code, scaleRows(inputs, rmsValues, true)), rmsValues, false));
            return row -> normalisation.denormaliseRow(result, row);
        });
    }

    /** For each row, the image that is to {@code c} as {@code b} is to {@code a}. */
    public float[][] completeAnalogy(float[][] a, float[][] b, float[][] c, Runner runner) {
        return transform(encode(a, b, runner), c, runner);
    }

    /** Returns the network's two inputs for each pair, concatenated in one row. */
    float[][] computeInputs(float[][] first, float[][] second, Runner runner) {
        return mapRowBlocks(first.length, runner, (from, to) -> {
            MatrixPair pair = projectPairs(Arrays.copyOfRange(first, from, to), Arrays.copyOfRange(second, from, to));
            return row -> {
                float[] concatenated =
                        Arrays.copyOf(pair.x().copyRow(row), x.getComponentCount() + y.getComponentCount());
                System.arraycopy(pair.y().copyRow(row), 0, concatenated, x.getComponentCount(), y.getComponentCount());
                return concatenated;
            };
        });
    }

    private MatrixPair projectPairs(float[][] first, float[][] second) {
        MatrixPair pair = normalisePairs(first, second, normalised);
        MatrixPair inputs = new MatrixPair(x.project(pair.x()), y.project(pair.y()));
        float[] rmsValues = computeRms(inputs.x(), inputs.y());
        return new MatrixPair(scaleRows(inputs.x(), rmsValues, true), scaleRows(inputs.y(), rmsValues, true));
    }

    /**
     * Returns each pair's RMS, for a second normalisation: whitening makes a textured patch many times larger than a
     * smooth one.
     */
    private float[] computeRms(Matrix first, Matrix second) {
        float[] rmsValues = new float[first.rowCount()];
        for (int row = 0; row < rmsValues.length; row++) {
            rmsValues[row] = normalised
                    ? (float) Math.sqrt((computeMeanSquare(first, row) + computeMeanSquare(second, row)) / 2 + 1e-6)
                    : 1;
        }
        return rmsValues;
    }

    private static float computeMeanSquare(Matrix rows, int row) {
        int offset = rows.indexOf(row, 0);
        return Kernels.BEST.dot(rows.values(), offset, rows.values(), offset, rows.columnCount()) / rows.columnCount();
    }

    /** Multiplies or divides each row, in place. */
    private static Matrix scaleRows(Matrix rows, float[] rmsValues, boolean divide) {
        for (int row = 0; row < rmsValues.length; row++) {
            float factor = divide ? 1 / rmsValues[row] : rmsValues[row];
            for (int i = rows.indexOf(row, 0); i < rows.indexOf(row + 1, 0); i++) {
                rows.values()[i] *= factor;
            }
        }
        return rows;
    }

    static MatrixPair normalisePairs(float[][] first, float[][] second, boolean normalised) {
        ContrastNormalisation normalisation = ContrastNormalisation.measureRows(first, normalised)
                .averageContrastWith(ContrastNormalisation.measureRows(second, normalised));
        return new MatrixPair(normalisation.normaliseRows(first), normalisation.normaliseRows(second));
    }

    private static float[][] mapRowBlocks(
            int rows, Runner runner, BiFunction<Integer, Integer, IntFunction<float[]>> blockFunction) {
        return runner
                .map(Math.ceilDiv(rows, ROWS_PER_TASK), task -> {
                    int from = task * ROWS_PER_TASK;
                    int to = Math.min(rows, from + ROWS_PER_TASK);
                    return IntStream.range(0, to - from)
                            .mapToObj(blockFunction.apply(from, to))
                            .toList();
                })
                .stream()
                .flatMap(List::stream)
                .toArray(float[][]::new);
    }
}
