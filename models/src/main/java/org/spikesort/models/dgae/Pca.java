package org.spikesort.models.dgae;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;
import org.spikesort.models.linear.PrincipalAxes;
import org.spikesort.models.linear.TruncatedSvd;

/**
 * A projection onto principal components, with a scale for each component.
 *
 * @param axes orthonormal vectors, concatenated in order of decreasing variance
 * @param scales the divisor of each coordinate
 */
public record Pca(float[] mean, float[] axes, float[] scales) {
    private static final int SUBSPACE_ITERATIONS = 3;

    public Pca {
        if (axes.length != (long) mean.length * scales.length || axes.length == 0) {
            throw new IllegalArgumentException("PCA size mismatch: axes has " + axes.length + " values, expected "
                    + scales.length + " components x " + mean.length + " dimensions, both positive");
        }
    }

    /**
     * Fits the smallest set of components that holds a given fraction of the variance, scaled to a mean variance of 1.
     *
     * @param sample contiguous rows, which are centred in place
     * @param maxComponents the maximum number of components; longer rows are first projected onto their leading
     *     subspace of this dimension
     * @param whitening from 0, which preserves the ratios of the variances, to 1, which equalises them
     */
    static Pca fit(Matrix sample, double varianceFraction, double whitening, int maxComponents, Random random) {
        int size = sample.columnCount();
        float[] mean = PrincipalAxes.centre(sample);
        double total = IntStream.range(0, sample.rowCount())
                .mapToDouble(row -> Kernels.BEST.dot(sample.values(), row * size, sample.values(), row * size, size))
                .sum();
        if (!(total > 0 && total < Float.MAX_VALUE)) {
            throw new ArithmeticException("The images do not differ, or their values are too large. Check the data.");
        }
        Matrix basis = size > maxComponents
                ? TruncatedSvd.computeLeadingSubspace(sample, maxComponents, SUBSPACE_ITERATIONS, random)
                : createIdentity(size);
        Matrix reduced = size > maxComponents ? MatrixMultiply.multiply(sample, basis.transpose()) : sample;
        PrincipalAxes principalAxes = PrincipalAxes.ofScatter(MatrixMultiply.multiply(reduced.transpose(), reduced), 1);
        double[] energies = principalAxes.variances();
        int count = 0;
        for (double retainedEnergy = 0;
                count < energies.length
                        && retainedEnergy < varianceFraction * total
                        && energies[count] > 1e-6 * energies[0]; ) {
            retainedEnergy += energies[count++];
        }
        double[] variances = Arrays.stream(energies, 0, count)
                .map(energy -> energy / sample.rowCount())
                .toArray();
        return new Pca(
                mean,
                MatrixMultiply.multiply(principalAxes.axes().sliceRows(0, count), basis)
                        .values(),
                computeScales(variances, whitening));
    }

    private static float[] computeScales(double[] variances, double whitening) {
        double meanScaledVariance = Arrays.stream(variances)
                .map(v -> StrictMath.pow(v, 1 - whitening))
                .average()
                .orElseThrow();
        float[] scales = new float[variances.length];
        for (int k = 0; k < scales.length; k++) {
            scales[k] = (float) Math.sqrt(StrictMath.pow(variances[k], whitening) * meanScaledVariance);
        }
        return scales;
    }

    private static Matrix createIdentity(int size) {
        Matrix identity = Matrix.zeros(size, size);
        IntStream.range(0, size).forEach(i -> identity.values()[identity.indexOf(i, i)] = 1);
        return identity;
    }

    /** Returns the number of components. */
    public int getComponentCount() {
        return scales.length;
    }

    /** Returns the scaled coordinates of {@code rows}, which must be contiguous and are centred in place. */
    Matrix project(Matrix rows) {
        addToRows(rows, mean, -1);
        Matrix coordinates = MatrixMultiply.multiply(
                rows, Matrix.of(axes, getComponentCount(), mean.length).transpose());
        for (int i = 0; i < coordinates.values().length; i++) {
            coordinates.values()[i] /= scales[i % scales.length];
        }
        return coordinates;
    }

    /** Reconstructs rows from {@code coordinates}, which are rescaled in place. */
    Matrix reconstructRows(Matrix coordinates) {
        Matrix rows = reconstructCentred(coordinates);
        addToRows(rows, mean, 1);
        return rows;
    }

    /** Returns the first {@code count} filters of a layer in image space, without the mean image. */
    public float[][] projectFiltersToImages(TiedAffineLayer filters, int count) {
        Matrix patterns = reconstructCentred(
                Matrix.of(Arrays.copyOf(filters.weights(), count * getComponentCount()), count, getComponentCount()));
        return IntStream.range(0, count).mapToObj(patterns::copyRow).toArray(float[][]::new);
    }

    private Matrix reconstructCentred(Matrix coordinates) {
        for (int i = 0; i < coordinates.values().length; i++) {
            coordinates.values()[i] *= scales[i % scales.length];
        }
        return MatrixMultiply.multiply(coordinates, Matrix.of(axes, getComponentCount(), mean.length));
    }

    private static void addToRows(Matrix rows, float[] values, float scale) {
        for (int row = 0; row < rows.rowCount(); row++) {
            Kernels.BEST.addScaled(rows.values(), rows.indexOf(row, 0), values.length, values, 0, scale);
        }
    }
}
