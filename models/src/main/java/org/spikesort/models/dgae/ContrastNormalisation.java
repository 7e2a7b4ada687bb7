package org.spikesort.models.dgae;

import org.spikesort.compute.matrix.Matrix;

/**
 * The mean and standard deviation of each image. A code unit's input is quadratic in the contrast, so without
 * normalisation a low-contrast pair would not activate the code.
 */
record ContrastNormalisation(float[] means, float[] standardDeviations) {
    /** Measures each row, or returns the identity normalisation if {@code enabled} is false. */
    static ContrastNormalisation measureRows(float[][] rows, boolean enabled) {
        ContrastNormalisation normalisation = new ContrastNormalisation(new float[rows.length], new float[rows.length]);
        for (int row = 0; row < rows.length; row++) {
            double mean = 0;
            double squares = 0;
            for (float value : rows[row]) {
                mean += value;
            }
            mean /= rows[row].length;
            for (float value : rows[row]) {
                squares += (value - mean) * (value - mean);
            }
            normalisation.means[row] = enabled ? (float) mean : 0;
            normalisation.standardDeviations[row] = enabled ? (float) Math.sqrt(squares / rows[row].length) : 1;
        }
        return normalisation;
    }

    /**
     * Returns these means with the average of both standard deviations, which bounds a pair with one nearly constant
     * image.
     */
    ContrastNormalisation averageContrastWith(ContrastNormalisation other) {
        float[] averaged = new float[means.length];
        for (int row = 0; row < averaged.length; row++) {
            averaged[row] = (standardDeviations[row] + other.standardDeviations[row]) / 2;
        }
        return new ContrastNormalisation(means, averaged);
    }

    Matrix normaliseRows(float[][] rows) {
        Matrix out = Matrix.copyOf(rows);
        for (int row = 0; row < rows.length; row++) {
            float scale = standardDeviations[row] > 0 ? 1 / standardDeviations[row] : 0;
            for (int i = out.indexOf(row, 0); i < out.indexOf(row + 1, 0); i++) {
                out.values()[i] = (out.values()[i] - means[row]) * scale;
            }
        }
        return out;
    }

    float[] denormaliseRow(Matrix rows, int row) {
        float[] values = rows.copyRow(row);
        for (int i = 0; i < values.length; i++) {
            values[i] = values[i] * standardDeviations[row] + means[row];
        }
        return values;
    }
}
