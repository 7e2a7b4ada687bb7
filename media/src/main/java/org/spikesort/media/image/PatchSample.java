package org.spikesort.media.image;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;
import org.spikesort.io.BadInputException;
import org.spikesort.models.linear.PrincipalAxes;

/**
 * Training patches, sampled at random and in equal numbers from each of a list of images.
 *
 * @param points one row per patch, plane-major and then row-major
 * @param whitening the symmetric ZCA matrix that was applied; empty for other preprocessing
 */
public record PatchSample(float[][] points, int side, float[][] whitening) {
    private static final int MAX_SIDE = 32;
    private static final long MAX_VALUES = 200_000_000;
    private static final double RETAINED_VARIANCE_FRACTION = 0.95;

    /** Samples {@code count} patches, one file at a time; in colour if {@code colour} is set and the first image is. */
    public static PatchSample samplePatches(
            List<Path> files, int count, int side, boolean colour, Preprocessing preprocessing, long seed) {
        if (side < 2 || side > MAX_SIDE) {
            throw new BadInputException("--patch is " + side + ", but must be from 2 to " + MAX_SIDE + ".");
        }
        int planes = colour ? ImageFiles.read(files.get(0)).planes().length : 1;
        int dimension = planes * side * side;
        if (count < 2 || (long) count * dimension > MAX_VALUES) {
            throw new BadInputException(
                    "--patches is " + count + ", but must be from 2 to " + MAX_VALUES / dimension + " at this size.");
        }
        Random random = new Random(seed);
        Matrix all = Matrix.zeros(count, dimension);
        for (int f = 0; f < files.size(); f++) {
            Image image = readImage(files.get(f), side, planes);
            PatchGeometry patches = PatchGeometry.of(image, side);
            int first = (int) ((long) count * f / files.size());
            int[] corners = patches.sampleCorners((int) ((long) count * (f + 1) / files.size()) - first, random);
            float[] values = patches.extractPatches(
                            preprocessing == Preprocessing.DOG ? applyDifferenceOfGaussians(image) : image.planes(),
                            corners)
                    .values();
            System.arraycopy(values, 0, all.values(), all.indexOf(first, 0), values.length);
        }
        if (preprocessing == Preprocessing.ZCA) {
            Matrix whitening = computeWhitening(all);
            return new PatchSample(toRows(MatrixMultiply.multiply(all, whitening)), side, toRows(whitening));
        }
        float[][] points = toRows(all);
        return new PatchSample(
                preprocessing == Preprocessing.DOG ? normaliseVariance(points) : points, side, new float[0][]);
    }

    private static Image readImage(Path file, int side, int planes) {
        Image image = ImageFiles.read(file);
        if (Math.min(image.width(), image.height()) < side) {
            throw new BadInputException(file + " is smaller than a patch of " + side + " x " + side + " pixels.");
        }
        float[][] selectedPlanes = new float[planes][];
        Arrays.setAll(selectedPlanes, c -> image.planes().length == planes ? image.planes()[c] : image.computeLuma());
        return image.withPlanes(selectedPlanes);
    }

    private static float[][] applyDifferenceOfGaussians(Image image) {
        float[][] planes = new float[image.planes().length][];
        for (int c = 0; c < planes.length; c++) {
            planes[c] = GaussianBlur.blurPlane(image.planes()[c], image.width(), 1);
            float[] surround = GaussianBlur.blurPlane(image.planes()[c], image.width(), 3);
            Kernels.BEST.addScaled(planes[c], 0, surround.length, surround, 0, -1);
        }
        return planes;
    }

    private static float[][] normaliseVariance(float[][] points) {
        double variance = Arrays.stream(points)
                .mapToDouble(point -> Kernels.BEST.dot(point, 0, point, 0, point.length) / point.length)
                .average()
                .orElseThrow();
        requireNonZeroVariance(variance);
        float scale = (float) (1 / Math.sqrt(variance));
        for (float[] point : points) {
            for (int d = 0; d < point.length; d++) {
                point[d] *= scale;
            }
        }
        return points;
    }

    /** Subtracts each patch's mean in place, and returns the ZCA whitening matrix. */
    private static Matrix computeWhitening(Matrix patches) {
        for (int n = 0; n < patches.rowCount(); n++) {
            PatchGeometry.removeMean(patches.values(), patches.indexOf(n, 0), patches.columnCount());
        }
        PrincipalAxes principalAxes = PrincipalAxes.of(patches);
        double total = Arrays.stream(principalAxes.variances()).sum();
        requireNonZeroVariance(total / patches.columnCount());
        int kept = 0;
        for (double sum = 0; sum < RETAINED_VARIANCE_FRACTION * total; kept++) {
            sum += principalAxes.variances()[kept];
        }
        Matrix axes = principalAxes.axes().sliceRows(0, kept);
        Matrix scaled = Matrix.zeros(kept, axes.columnCount());
        for (int axis = 0; axis < kept; axis++) {
            float scale = (float) (1 / Math.sqrt(principalAxes.variances()[axis]));
            Kernels.BEST.addScaled(
                    scaled.values(), scaled.indexOf(axis, 0), axes.columnCount(), axes.copyRow(axis), 0, scale);
        }
        return MatrixMultiply.multiply(axes.transpose(), scaled);
    }

    /** Rejects a {@code variance} that is within rounding error of zero. */
    private static void requireNonZeroVariance(double variance) {
        if (variance < 1e-12) {
            throw new BadInputException("The images are blank, so there is nothing to learn. Give photographs.");
        }
    }

    private static float[][] toRows(Matrix matrix) {
        return IntStream.range(0, matrix.rowCount()).mapToObj(matrix::copyRow).toArray(float[][]::new);
    }
}
