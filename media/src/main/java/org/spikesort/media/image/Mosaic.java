package org.spikesort.media.image;

import java.util.Arrays;
import org.spikesort.models.sparse.DataMatrices;

/** Renders a model's elements as a grid in one image. Each is scaled by its peak magnitude, with zero as mid-grey. */
public final class Mosaic {
    private static final int CELL_PIXELS = 48;
    private static final int GAP_PIXELS = 2;

    private Mosaic() {}

    /** Renders {@code elements}, which are square patches of one or three planes, in rows of {@code columns}. */
    public static Image renderElements(float[][] elements, int side, int columns) {
        int zoom = Math.max(1, CELL_PIXELS / side);
        int cell = zoom * side + GAP_PIXELS;
        int width = columns * cell + GAP_PIXELS;
        int height = Math.ceilDiv(elements.length, columns) * cell + GAP_PIXELS;
        float[][] planes = new float[elements[0].length / (side * side)][width * height];
        Arrays.stream(planes).forEach(plane -> Arrays.fill(plane, 1));
        for (int h = 0; h < elements.length; h++) {
            float peak = (float) Math.max(Float.MIN_NORMAL, DataMatrices.findMaxAbs(elements[h]));
            int corner = (h / columns * cell + GAP_PIXELS) * width + h % columns * cell + GAP_PIXELS;
            for (int i = 0; i < elements[h].length; i++) {
                int first = corner + zoom * (i / side % side * width + i % side);
                for (int offset = first; offset < first + zoom * width; offset += width) {
                    Arrays.fill(planes[i / (side * side)], offset, offset + zoom, 0.5f + elements[h][i] / peak / 2);
                }
            }
        }
        return new Image(width, height, planes, null, 8);
    }
}
