package org.spikesort.media.image;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.signal.Sinc;
import org.spikesort.io.BadInputException;

/**
 * Pairs of a square image and its transformed copy.
 *
 * @param labels the index of each pair's transformation
 */
public record TransformedPairs(float[][] first, float[][] second, int[] labels) {
    /** The default patch side, in pixels. */
    public static final int DEFAULT_SIDE = 16;

    /** The default shift distances, in pixels. */
    public static final List<Double> DEFAULT_SHIFTS = List.of(1.0, 2.0);
    /** The default rotation angles, in degrees. */
    public static final List<Double> DEFAULT_ANGLES = List.of(10.0, 20.0, 30.0);

    /** A clockwise rotation about the patch's centre, followed by a shift of {@code right} and {@code down} pixels. */
    public record Movement(double right, double down, double degrees) {
        /**
         * Lists the identity, each of {@code distances} in eight directions, and each of {@code angles} in both senses.
         */
        public static List<Movement> listMovements(List<Double> distances, List<Double> angles) {
            List<Movement> movements = new ArrayList<>(List.of(new Movement(0, 0, 0)));
            for (double distance : distances) {
                for (int direction = 0; direction < 9; direction++) {
                    int down = direction / 3 - 1;
                    movements.add(new Movement((direction % 3 - 1) * distance + 0.0, down * distance + 0.0, 0));
                }
            }
            for (double angle : angles) {
                movements.add(new Movement(0, 0, 0.0 - angle));
                movements.add(new Movement(0, 0, angle + 0.0));
            }
            return movements.stream().distinct().toList();
        }

        /** Returns a label such as "turn 10" or "shift 1, 0". */
        public String getName() {
            return degrees != 0
                    ? "turn " + formatNumber(degrees)
                    : "shift " + formatNumber(right) + ", " + formatNumber(down);
        }

        private static String formatNumber(double value) {
            return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
        }
    }

    /** Samples patches at random positions, cycling through {@code movements}. New content enters at a copy's edges. */
    public static TransformedPairs samplePairs(
            List<Image> images, int side, List<Movement> movements, int count, Random random) {
        double shift = movements.stream()
                .mapToDouble(movement -> Math.hypot(movement.right(), movement.down()))
                .max()
                .orElseThrow();
        int minImageSide = side + 2 * ((int) Math.ceil(side * (Math.sqrt(0.5) - 0.5) + shift) + Sinc.RADIUS);
        int margin = (minImageSide - side) / 2;
        for (Image image : images) {
            if (Math.min(image.width(), image.height()) < minImageSide) {
                throw new BadInputException("An image has " + image.width() + " x " + image.height() + " pixels, but"
                        + " these patches and movements need " + minImageSide + " x " + minImageSide
                        + ". Leave it out.");
            }
        }
        List<float[]> lumaPlanes = images.stream().map(Image::computeLuma).toList();
        List<Taps[]> taps = movements.stream()
                .map(movement -> Taps.computeTaps(movement, side))
                .toList();
        Taps[] identityTaps = Taps.computeTaps(new Movement(0, 0, 0), side);
        TransformedPairs pairs = new TransformedPairs(new float[count][], new float[count][], new int[count]);
        for (int i = 0; i < count; i++) {
            int selected = random.nextInt(images.size());
            int width = images.get(selected).width();
            int top = margin + random.nextInt(images.get(selected).height() - minImageSide + 1);
            int corner = top * width + margin + random.nextInt(width - minImageSide + 1);
            pairs.labels[i] = i % movements.size();
            pairs.first[i] = extractPatch(lumaPlanes.get(selected), width, corner, identityTaps);
            pairs.second[i] = extractPatch(lumaPlanes.get(selected), width, corner, taps.get(pairs.labels[i]));
        }
        return pairs;
    }

    /** Returns at most {@code maxCount} of these pairs, in random order. */
    public TransformedPairs sampleSubset(int maxCount, Random random) {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, labels.length).boxed().toList());
        Collections.shuffle(order, random);
        int[] selected = order.stream().limit(maxCount).mapToInt(i -> i).toArray();
        return new TransformedPairs(
                Arrays.stream(selected).mapToObj(i -> first[i]).toArray(float[][]::new),
                Arrays.stream(selected).mapToObj(i -> second[i]).toArray(float[][]::new),
                Arrays.stream(selected).map(i -> labels[i]).toArray());
    }

    private static float[] extractPatch(float[] grey, int width, int corner, Taps[] pixels) {
        float[] patch = new float[pixels.length];
        for (int p = 0; p < patch.length; p++) {
            Taps taps = pixels[p];
            for (int row = 0; row < taps.down.length; row++) {
                int offset = corner + (taps.top + row) * width + taps.left;
                for (int column = 0; column < taps.across.length; column++) {
                    patch[p] += taps.down[row] * taps.across[column] * grey[offset + column];
                }
            }
        }
        return patch;
    }

    /**
     * The separable interpolation weights of one output pixel; {@code left} and {@code top} are relative to the corner.
     */
    private record Taps(int left, float[] across, int top, float[] down) {
        static Taps[] computeTaps(Movement movement, int side) {
            double cos = StrictMath.cos(Math.toRadians(movement.degrees()));
            double sin = StrictMath.sin(Math.toRadians(movement.degrees()));
            double centre = (side - 1) / 2.0;
            Taps[] pixels = new Taps[side * side];
            for (int p = 0; p < pixels.length; p++) {
                int row = p / side;
                double x = p % side - centre - movement.right();
                double y = row - centre - movement.down();
                double fromX = centre + cos * x + sin * y;
                double fromY = centre - sin * x + cos * y;
                pixels[p] = new Taps(
                        getFirstTapIndex(fromX), computeWeights(fromX), getFirstTapIndex(fromY), computeWeights(fromY));
            }
            return pixels;
        }

        private static int getFirstTapIndex(double position) {
            return (int) Math.floor(position) - (position == Math.rint(position) ? 0 : Sinc.RADIUS - 1);
        }

        private static float[] computeWeights(double position) {
            float[] weights = new float[position == Math.rint(position) ? 1 : 2 * Sinc.RADIUS];
            float sum = 0;
            for (int i = 0; i < weights.length; i++) {
                weights[i] = Sinc.computeWeight(getFirstTapIndex(position) + i - position);
                sum += weights[i];
            }
            for (int i = 0; i < weights.length; i++) {
                weights[i] /= sum;
            }
            return weights;
        }
    }
}
