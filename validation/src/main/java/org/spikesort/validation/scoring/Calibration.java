package org.spikesort.validation.scoring;

import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * Calibration and discrimination of the spikes' posterior probabilities.
 *
 * @param error the expected calibration error: the absolute difference between the mean probability and the fraction of
 *     true positives in ten equal-width bins, weighted by their counts; empty without spikes
 * @param auc the area under the ROC curve: the probability that a true positive ranks above a false positive, with ties
 *     counted as one half; empty unless both occur
 */
public record Calibration(OptionalDouble error, OptionalDouble auc) {
    private static final int BIN_COUNT = 10;

    /** Computes both metrics from the probabilities of true and false positives. Sorts both arrays in place. */
    static Calibration computeMetrics(double[] truePositives, double[] falsePositives) {
        double[] binErrors = new double[BIN_COUNT];
        for (double probability : truePositives) {
            binErrors[getBinIndex(probability)] += probability - 1;
        }
        for (double probability : falsePositives) {
            binErrors[getBinIndex(probability)] += probability;
        }
        double error = Arrays.stream(binErrors).map(Math::abs).sum() / (truePositives.length + falsePositives.length);
        Arrays.sort(truePositives);
        Arrays.sort(falsePositives);
        double concordantPairs = 0;
        int lowerCount = 0;
        int lowerOrEqualCount = 0;
        for (double probability : truePositives) {
            while (lowerCount < falsePositives.length && falsePositives[lowerCount] < probability) {
                lowerCount++;
            }
            while (lowerOrEqualCount < falsePositives.length && falsePositives[lowerOrEqualCount] <= probability) {
                lowerOrEqualCount++;
            }
            concordantPairs += (lowerCount + lowerOrEqualCount) / 2.0;
        }
        return new Calibration(
                toOptional(error), toOptional(concordantPairs / truePositives.length / falsePositives.length));
    }

    private static int getBinIndex(double probability) {
        return (int) Math.clamp(probability * BIN_COUNT, 0, BIN_COUNT - 1);
    }

    private static OptionalDouble toOptional(double value) {
        return Double.isNaN(value) ? OptionalDouble.empty() : OptionalDouble.of(value);
    }
}
