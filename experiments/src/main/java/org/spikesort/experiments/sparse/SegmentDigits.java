package org.spikesort.experiments.sparse;

import java.util.Random;
import java.util.stream.IntStream;

/** Synthetic seven-segment digits, used when no handwritten digits are given. */
final class SegmentDigits {
    /** For each digit, the bit mask of its segments. */
    private static final int[] SEGMENT_MASKS = {0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f};

    /** The x, y, width and height of each segment, in pixels. */
    private static final int[][] SEGMENTS = {
        {0, 0, 7, 2}, {5, 0, 2, 7}, {5, 5, 2, 7}, {0, 10, 7, 2}, {0, 5, 2, 7}, {0, 0, 2, 7}, {0, 5, 7, 2}
    };

    private static final int SIDE = 14;

    private SegmentDigits() {}

    /** Samples {@code count} digits at random horizontal offsets, with uniform noise from 0 to 0.2. */
    static float[][] sampleDigits(int count, Random random) {
        float[][] images = new float[count][SIDE * SIDE];
        for (float[] image : images) {
            int mask = SEGMENT_MASKS[random.nextInt(SEGMENT_MASKS.length)];
            int left = 1 + random.nextInt(6);
            for (int d = 0; d < image.length; d++) {
                int x = d % SIDE - left;
                int y = d / SIDE - 1;
                boolean on = IntStream.range(0, SEGMENTS.length).anyMatch(s -> {
                    int[] bar = SEGMENTS[s];
                    return (mask >> s & 1) != 0
                            && x >= bar[0]
                            && x < bar[0] + bar[2]
                            && y >= bar[1]
                            && y < bar[1] + bar[3];
                });
                image[d] = (on ? 0.8f : 0) + 0.2f * random.nextFloat();
            }
        }
        return images;
    }
}
