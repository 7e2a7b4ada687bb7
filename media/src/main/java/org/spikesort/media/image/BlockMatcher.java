package org.spikesort.media.image;

import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;

/** Finds the nearest patches by squared Euclidean distance, within a search window around a reference patch. */
final class BlockMatcher {
    /** The side of the square search window, in patch positions. */
    private static final int SEARCH_WINDOW_SIDE = 48;

    private final PatchGeometry patches;
    private final float[][] imagePlanes;
    private final int[] offsets;
    /** Half the squared norm of the patch at each corner. */
    private final float[] halfEnergies;

    BlockMatcher(PatchGeometry patches, float[][] imagePlanes) {
        this.patches = patches;
        this.imagePlanes = imagePlanes;
        int side = patches.side();
        offsets = new int[side * side];
        Arrays.setAll(offsets, i -> i / side * patches.width() + i % side);
        float[] halfSquares = new float[patches.width() * patches.height()];
        for (float[] plane : imagePlanes) {
            for (int i = 0; i < plane.length; i++) {
                halfSquares[i] += plane[i] * plane[i] / 2;
            }
        }
        float[] ones = new float[offsets.length];
        Arrays.fill(ones, 1);
        halfEnergies = new float[halfSquares.length - offsets[offsets.length - 1]];
        Kernels.BEST.combineRows(halfEnergies, 0, halfEnergies.length, halfSquares, 0, offsets, ones, 0, ones.length);
    }

    /**
     * Returns, concatenated, each of {@code corners} followed by the corners of its {@code groupSize - 1} nearest
     * patches.
     */
    int[] findGroups(int[] corners, int groupSize) {
        int[] groups = new int[corners.length * groupSize];
        for (int i = 0; i < corners.length; i++) {
            System.arraycopy(findGroup(corners[i], groupSize), 0, groups, i * groupSize, groupSize);
        }
        return groups;
    }

    private int[] findGroup(int corner, int groupSize) {
        int width = patches.width();
        int columns = Math.min(SEARCH_WINDOW_SIDE, width - patches.side() + 1);
        int rows = Math.min(SEARCH_WINDOW_SIDE, patches.height() - patches.side() + 1);
        int left = Math.max(0, Math.min(width - patches.side() + 1 - columns, corner % width - SEARCH_WINDOW_SIDE / 2));
        int top = Math.max(
                0, Math.min(patches.height() - patches.side() + 1 - rows, corner / width - SEARCH_WINDOW_SIDE / 2));
        float[] reference =
                patches.extractPatches(imagePlanes, new int[] {corner}).values();
        int[] group = new int[groupSize];
        float[] distances = new float[groupSize];
        Arrays.fill(distances, Float.POSITIVE_INFINITY);
        group[0] = corner;
        distances[0] = Float.NEGATIVE_INFINITY;
        float[] products = new float[columns];
        for (int first = top * width + left; first < (top + rows) * width; first += width) {
            Arrays.fill(products, 0);
            for (int plane = 0; plane < imagePlanes.length; plane++) {
                Kernels.BEST.combineRows(
                        products,
                        0,
                        columns,
                        imagePlanes[plane],
                        first,
                        offsets,
                        reference,
                        plane * offsets.length,
                        offsets.length);
            }
            for (int other = first; other < first + columns; other++) {
                float distance = halfEnergies[other] - products[other - first];
                if (distance < distances[groupSize - 1] && other != corner) {
                    insertCandidate(other, distance, group, distances);
                }
            }
        }
        return group;
    }

    private static void insertCandidate(int corner, float distance, int[] group, float[] distances) {
        int index = group.length - 1;
        for (; distances[index - 1] > distance; index--) {
            distances[index] = distances[index - 1];
            group[index] = group[index - 1];
        }
        distances[index] = distance;
        group[index] = corner;
    }
}
