package org.spikesort.models.sequence.dictionary;

import java.io.Serializable;
import org.spikesort.models.sequence.parameters.TrendParameters;

/** A slow function of time: {@code knots} at the centres of bins of {@code width} samples, interpolated linearly. */
@SuppressWarnings("ArrayRecordComponent")
public record PiecewiseLinearTrend(float[] knots, double width) implements Serializable {
    public float evaluateAt(long time) {
        double position = Math.clamp((double) time / width - 0.5, 0, knots.length - 1);
        int knot = (int) position;
        return knot == knots.length - 1
                ? knots[knot]
                : knots[knot] + (float) (position - knot) * (knots[knot + 1] - knots[knot]);
    }

    /**
     * Kalman-smooths {@code values} as a random walk, with the maximum-likelihood step variance on a grid. If no step
     * variance gains {@code minEvidenceNats}, the result is their weighted mean.
     *
     * @param precisions the inverse of each measurement's variance; zero where there is none
     */
    static float[] smoothValues(double[] values, double[] precisions, TrendParameters parameters) {
        int count = values.length;
        double[] means = new double[count];
        double[] variances = new double[count];
        double totalPrecision = 1e-9;
        for (double precision : precisions) {
            totalPrecision += precision;
        }
        double bestStepVariance = 0;
        double initialVariance = parameters.initialVariance();
        double bestLogLikelihood = runKalmanFilter(values, precisions, initialVariance, 0, means, variances)
                + parameters.minEvidenceNats();
        double minStep = parameters.minStepVarianceFactor() * count / totalPrecision;
        double maxStep = parameters.maxStepVarianceFactor() * count / totalPrecision;
        for (double stepVariance = minStep;
                stepVariance < maxStep && count > 1;
                stepVariance *= parameters.stepGridRatio()) {
            double logLikelihood = runKalmanFilter(values, precisions, initialVariance, stepVariance, means, variances);
            if (logLikelihood > bestLogLikelihood) {
                bestLogLikelihood = logLikelihood;
                bestStepVariance = stepVariance;
            }
        }
        runKalmanFilter(values, precisions, initialVariance, bestStepVariance, means, variances);
        float[] smoothed = new float[count];
        double next = means[count - 1];
        for (int i = count - 1; i >= 0; i--) {
            next = means[i] + variances[i] / (variances[i] + bestStepVariance) * (next - means[i]);
            smoothed[i] = (float) next;
        }
        return smoothed;
    }

    /** Runs the Kalman filter, writes {@code means} and {@code variances}, and returns the log likelihood. */
    private static double runKalmanFilter(
            double[] values,
            double[] precisions,
            double initialVariance,
            double stepVariance,
            double[] means,
            double[] variances) {
        double mean = 1;
        double variance = initialVariance;
        double deviance = 0;
        for (int i = 0; i < values.length; i++) {
            variance += stepVariance;
            if (precisions[i] > 0) {
                double innovationVariance = variance + 1 / precisions[i];
                double innovation = values[i] - mean;
                deviance += StrictMath.log(innovationVariance) + innovation * innovation / innovationVariance;
                mean += variance / innovationVariance * innovation;
                variance /= innovationVariance * precisions[i];
            }
            means[i] = mean;
            variances[i] = variance;
        }
        return -deviance / 2;
    }
}
