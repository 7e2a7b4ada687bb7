package org.spikesort.media.image;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.matrix.Matrix;

/**
 * The geometry of square patches in images of one size. A patch's values are plane-major and then row-major. It is
 * identified by its corner: the index of its top left pixel.
 */
record PatchGeometry(int width, int height, int planes, int side) {
    static PatchGeometry of(Image image, int side) {
        return new PatchGeometry(image.width(), image.height(), image.planes().length, side);
    }

    int getDimension() {
        return planes * side * side;
    }

    /** Returns corners {@code stride} apart in row-major order, including those of the last row and column. */
    int[] createGrid(int stride) {
        int[] columns = computeGridPositions(width - side, stride);
        return Arrays.stream(computeGridPositions(height - side, stride))
                .flatMap(row -> Arrays.stream(columns).map(column -> row * width + column))
                .toArray();
    }

    private static int[] computeGridPositions(int last, int stride) {
        return IntStream.rangeClosed(0, Math.ceilDiv(last, stride))
                .map(index -> Math.min(last, index * stride))
                .toArray();
    }

    /** Returns {@code count} uniformly random corners. */
    int[] sampleCorners(int count, Random random) {
        int columns = width - side + 1;
        return random.ints(count, 0, columns * (height - side + 1))
                .map(i -> i / columns * width + i % columns)
                .toArray();
    }

    /** Splits {@code corners} into batches of at most {@code batchSize}, one per task. */
    static List<int[]> splitIntoBatches(int[] corners, int batchSize) {
        return IntStream.iterate(0, from -> from < corners.length, from -> from + batchSize)
                .mapToObj(from -> Arrays.copyOfRange(corners, from, Math.min(corners.length, from + batchSize)))
                .toList();
    }

    /** Returns whether {@code mask} is set at any pixel of the patch at {@code corner}. */
    boolean overlapsMask(int corner, boolean[] mask) {
        return IntStream.range(0, side * side).anyMatch(i -> mask[corner + i / side * width + i % side]);
    }

    /** Copies the patches at {@code corners} into a matrix, one per row. */
    Matrix extractPatches(float[][] imagePlanes, int[] corners) {
        Matrix patches = Matrix.zeros(corners.length, getDimension());
        int offset = 0;
        for (int corner : corners) {
            for (float[] plane : imagePlanes) {
                for (int row = 0; row < side; row++, offset += side) {
                    System.arraycopy(plane, corner + row * width, patches.values(), offset, side);
                }
            }
        }
        return patches;
    }

    /** Subtracts the mean of {@code count} values from {@code offset} in place, ignoring NaN, and returns it. */
    static float removeMean(float[] values, int offset, int count) {
        float mean = (float) IntStream.range(offset, offset + count)
                .mapToDouble(i -> values[i])
                .filter(value -> !Double.isNaN(value))
                .average()
                .orElse(Double.NaN);
        for (int i = offset; i < offset + count; i++) {
            values[i] -= mean;
        }
        return mean;
    }

    /**
     * Accumulates patch estimates into an image, in which each pixel is the weighted mean of the patches that cover it.
     */
    final class Accumulator {
        private final float[][] sums = new float[planes][width * height];
        private final float[] weights = new float[width * height];

        void addPatch(int corner, Matrix patches, int patch, float weight) {
            for (int plane = 0; plane < planes; plane++) {
                for (int row = 0; row < side; row++) {
                    int from = patches.indexOf(patch, (plane * side + row) * side);
                    for (int x = 0, offset = corner + row * width; x < side; x++) {
                        sums[plane][offset + x] += weight * patches.values()[from + x];
                    }
                }
            }
            for (int row = 0; row < side; row++) {
                for (int x = 0, offset = corner + row * width; x < side; x++) {
                    weights[offset + x] += weight;
                }
            }
        }

        /** Normalises the sums in place and returns them. Pixels that no patch covered come from {@code fallback}. */
        float[][] computeAverage(float[][] fallback) {
            for (int plane = 0; plane < planes; plane++) {
                for (int i = 0; i < weights.length; i++) {
                    sums[plane][i] = weights[i] > 0 ? sums[plane][i] / weights[i] : fallback[plane][i];
                }
            }
            return sums;
        }
    }
}
