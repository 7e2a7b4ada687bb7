package org.spikesort.experiments.image;

import java.util.Arrays;
import java.util.Locale;

/** The kind of receptive field that an element of an image model resembles. */
enum ReceptiveFieldType {
    /** The gradients share a direction, as in a Gabor wavelet. */
    ORIENTED,
    /** A compact spot with isotropic gradients. */
    GLOBULAR,
    OTHER;

    /** The coherence of gradients is 0 for a round spot, and 0.3 for a Gaussian that is 1.36 times as long as wide. */
    private static final double ORIENTED_COHERENCE = 0.3;
    /** A globular field has over half of its energy within this fraction of the patch's side from its peak. */
    private static final double SPOT_RADIUS_FRACTION = 0.2;

    String getLabel() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the {@code elements} of this type. Each is a square patch with the given {@code side}. */
    float[][] selectElements(float[][] elements, int side) {
        return Arrays.stream(elements)
                .filter(element -> classifyField(element, side) == this)
                .toArray(float[][]::new);
    }

    static ReceptiveFieldType classifyField(float[] field, int side) {
        if (computeCoherence(field, side) > ORIENTED_COHERENCE) {
            return ORIENTED;
        }
        int peak = 0;
        for (int i = 0; i < field.length; i++) {
            peak = Math.abs(field[i]) > Math.abs(field[peak]) ? i : peak;
        }
        double excess = 0;
        for (int i = 0; i < field.length; i++) {
            int rowOffset = i / side - peak / side;
            boolean near = Math.hypot(rowOffset, i % side - peak % side) <= SPOT_RADIUS_FRACTION * side;
            excess += (near ? 1 : -1) * field[i] * field[i];
        }
        return excess > 0 ? GLOBULAR : OTHER;
    }

    /** Returns the difference of the structure tensor's eigenvalues divided by their sum, from diagonal gradients. */
    private static double computeCoherence(float[] field, int side) {
        double diagonalEnergy = 0;
        double antidiagonalEnergy = 0;
        double crossProduct = 0;
        for (int i = 0; i + side + 1 < field.length; i++) {
            if (i % side < side - 1) {
                double a = field[i + side + 1] - field[i];
                double b = field[i + 1] - field[i + side];
                diagonalEnergy += a * a;
                antidiagonalEnergy += b * b;
                crossProduct += a * b;
            }
        }
        return Math.hypot(diagonalEnergy - antidiagonalEnergy, 2 * crossProduct)
                / (diagonalEnergy + antidiagonalEnergy);
    }
}
