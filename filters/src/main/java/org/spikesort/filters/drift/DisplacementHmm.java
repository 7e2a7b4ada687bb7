package org.spikesort.filters.drift;

/** A hidden Markov model of a displacement that follows a random walk with rare jumps. */
final class DisplacementHmm {
    private final DisplacementPriorParameters prior;

    DisplacementHmm(DisplacementPriorParameters prior) {
        this.prior = prior;
    }

    /**
     * Returns the posterior mean displacement in micrometres at each time, by the forward-backward algorithm.
     *
     * @param logLikelihoods for each time, the log likelihood of each displacement on a grid of whole micrometres
     * @param gridStartsUm for each time, the first displacement of its grid
     */
    float[] computePosteriorMeans(double[] timesS, float[][] logLikelihoods, int[] gridStartsUm) {
        int timeCount = timesS.length;
        double[][] likelihoods = new double[timeCount][];
        double[][] forward = new double[timeCount][];
        for (int t = 0; t < timeCount; t++) {
            likelihoods[t] = computeSoftmax(logLikelihoods[t]);
            forward[t] = t == 0
                    ? likelihoods[t]
                    : multiplyAndNormalise(
                            likelihoods[t],
                            applyTransition(
                                    forward[t - 1], gridStartsUm[t] - gridStartsUm[t - 1], timesS[t] - timesS[t - 1]));
        }
        float[] means = new float[timeCount];
        double[] nextMessage = likelihoods[timeCount - 1];
        for (int t = timeCount - 1; t >= 0; t--) {
            double[] posterior = forward[t];
            if (t < timeCount - 1) {
                double[] backward =
                        applyTransition(nextMessage, gridStartsUm[t] - gridStartsUm[t + 1], timesS[t + 1] - timesS[t]);
                posterior = multiplyAndNormalise(forward[t], backward);
                nextMessage = multiplyAndNormalise(likelihoods[t], backward);
            }
            for (int d = 0; d < posterior.length; d++) {
                means[t] += (float) (posterior[d] * (gridStartsUm[t] + d));
            }
        }
        return means;
    }

    /** Returns the unnormalised {@code belief} after {@code seconds}, on a grid that starts {@code shift} higher. */
    private double[] applyTransition(double[] belief, int shift, double seconds) {
        double variance = prior.randomWalkSdUm() * prior.randomWalkSdUm() * seconds;
        double[] kernel = new double[(int) Math.min(belief.length, prior.kernelRadiusSd() * Math.sqrt(variance) + 2)];
        for (int k = 0; k < kernel.length; k++) {
            kernel[k] = StrictMath.exp(-k * k / (2 * variance)) / Math.sqrt(variance);
        }
        double[] predicted = new double[belief.length];
        for (int d = 0; d < predicted.length; d++) {
            predicted[d] = prior.jumpWeight();
            for (int from = Math.max(0, d + shift - kernel.length + 1);
                    from < Math.min(belief.length, d + shift + kernel.length);
                    from++) {
                predicted[d] += belief[from] * kernel[Math.abs(d + shift - from)];
            }
        }
        return predicted;
    }

    private static double[] computeSoftmax(float[] logs) {
        float maxLog = Float.NEGATIVE_INFINITY;
        for (float log : logs) {
            maxLog = Math.max(maxLog, log);
        }
        double[] values = new double[logs.length];
        for (int d = 0; d < values.length; d++) {
            values[d] = StrictMath.exp(logs[d] - maxLog);
        }
        return normaliseInPlace(values);
    }

    private static double[] multiplyAndNormalise(double[] a, double[] b) {
        double[] product = new double[a.length];
        for (int d = 0; d < a.length; d++) {
            product[d] = a[d] * b[d];
        }
        return normaliseInPlace(product);
    }

    private static double[] normaliseInPlace(double[] values) {
        double sum = 0;
        for (double value : values) {
            sum += value;
        }
        for (int d = 0; d < values.length; d++) {
            values[d] /= sum;
        }
        return values;
    }
}
