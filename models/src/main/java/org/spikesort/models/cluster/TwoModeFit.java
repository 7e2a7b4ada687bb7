package org.spikesort.models.cluster;

/**
 * A mixture of two Student-t distributions, fitted by EM to scalar values whose noise has about unit variance. The
 * heavy tails absorb collisions, which two Gaussians would model as a second mode.
 *
 * @param threshold the value between the two locations at which both components are equally probable
 * @param gainNats the log likelihood of the mixture minus that of one component, corrected for small samples
 * @param separation the distance between the locations divided by the mean of the two scales
 */
record TwoModeFit(float threshold, double gainNats, double separation) {
    static final TwoModeFit NONE = new TwoModeFit(0, Double.NEGATIVE_INFINITY, 0);

    /**
     * With seven degrees of freedom the density is the inverse fourth power of a quadratic, and needs no exponential.
     */
    private static final double DEGREES_OF_FREEDOM = 7;

    /** The density of the standard Student-t distribution at 0. */
    private static final double PEAK_DENSITY = 16 / (5 * Math.PI * Math.sqrt(DEGREES_OF_FREEDOM));

    /** Two locations, two scales and the mixing proportion. */
    private static final int PARAMETER_COUNT = 5;

    /** The squared scale that fits unit Gaussian noise. */
    private static final double MIN_SQUARED_SCALE = 0.8;

    /** The quantiles at which the initial partitions divide the values. */
    private static final double[] INITIAL_QUANTILES = {0.005, 0.08, 0.5, 0.92, 0.995};

    private static final class Component {
        double count;
        double location;
        double squaredScale = 1;
        private double factor;

        double computeDensity(double value) {
            double quadratic = computeQuadratic(value);
            quadratic *= quadratic;
            return factor / (quadratic * quadratic);
        }

        private double computeQuadratic(double value) {
            return 1 + (value - location) * (value - location) / (DEGREES_OF_FREEDOM * squaredScale);
        }

        /** Runs one M-step on {@code counts} at {@code centres}. The first step fits a Gaussian. */
        void update(double[] centres, double[] counts) {
            double total = 1e-9;
            double weightSum = 1e-9;
            double sum = 0;
            double squareSum = 0;
            for (int bin = 0; bin < centres.length; bin++) {
                double weight = count == 0
                        ? counts[bin]
                        : counts[bin] * (1 + 1 / DEGREES_OF_FREEDOM) / computeQuadratic(centres[bin]);
                total += counts[bin];
                weightSum += weight;
                sum += weight * centres[bin];
                squareSum += weight * centres[bin] * centres[bin];
            }
            count = total;
            location = sum / weightSum;
            squaredScale = Math.max(MIN_SQUARED_SCALE, squareSum / weightSum - location * location);
            factor = PEAK_DENSITY * count / Math.sqrt(squaredScale);
        }
    }

    /** Returns the most likely fit in which each component has {@code minCount} of {@code values}, or {@link #NONE}. */
    static TwoModeFit fitValues(float[] values, int minCount, ClusteringParameters parameters) {
        float min = Float.POSITIVE_INFINITY;
        float max = Float.NEGATIVE_INFINITY;
        for (float value : values) {
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        int binCount = parameters.histogramBinCount();
        float width = Math.max(parameters.minBinWidthSd(), (max - min) / binCount);
        double[] binSums = new double[binCount];
        int[] binCounts = new int[binCount];
        int occupiedCount = 0;
        for (float value : values) {
            int bin = Math.min(binCount - 1, (int) ((value - min) / width));
            occupiedCount += binCounts[bin]++ == 0 ? 1 : 0;
            binSums[bin] += value;
        }
        double[] centres = new double[occupiedCount];
        double[] counts = new double[occupiedCount];
        for (int bin = 0, index = 0; bin < binCount; bin++) {
            if (binCounts[bin] > 0) {
                centres[index] = binSums[bin] / binCounts[bin];
                counts[index++] = binCounts[bin];
            }
        }

        double singleLogLikelihood = fitOneMode(centres, counts, parameters);
        TwoModeFit best = NONE;
        int previousRank = -1;
        for (double quantile : INITIAL_QUANTILES) {
            int rank = Math.clamp(Math.round(quantile * values.length), minCount, values.length - minCount);
            if (rank != previousRank) {
                TwoModeFit fit = fitFromRank(centres, counts, rank, singleLogLikelihood, minCount, parameters);
                best = fit.gainNats > best.gainNats ? fit : best;
            }
            previousRank = rank;
        }
        return best;
    }

    /**
     * Returns the log likelihood of one Student-t or one Gaussian component, whichever is higher. Against the former alone,
     * a second component would gain by fitting the shoulder of a Gaussian.
     */
    private static double fitOneMode(double[] centres, double[] counts, ClusteringParameters parameters) {
        Component single = new Component();
        single.update(centres, counts);
        double mean = single.location;
        double variance = single.squaredScale;
        for (int iteration = 1; iteration < parameters.mixtureIterationCount() / 2; iteration++) {
            single.update(centres, counts);
        }
        double studentNats = 0;
        double gaussianNats = single.count * StrictMath.log(single.count / Math.sqrt(2 * Math.PI * variance));
        for (int bin = 0; bin < counts.length; bin++) {
            studentNats += counts[bin] * StrictMath.log(single.computeDensity(centres[bin]));
            gaussianNats -= counts[bin] * (centres[bin] - mean) * (centres[bin] - mean) / (2 * variance);
        }
        return Math.max(studentNats, gaussianNats);
    }

    private static TwoModeFit fitFromRank(
            double[] centres,
            double[] counts,
            int rank,
            double singleLogLikelihood,
            int minCount,
            ClusteringParameters parameters) {
        double[] lowerCounts = new double[counts.length];
        double[] upperCounts = new double[counts.length];
        double remaining = rank;
        for (int bin = 0; bin < counts.length; bin++) {
            lowerCounts[bin] = Math.min(remaining, counts[bin]);
            upperCounts[bin] = counts[bin] - lowerCounts[bin];
            remaining -= lowerCounts[bin];
        }
        Component lower = new Component();
        Component upper = new Component();
        for (int iteration = 0; iteration < parameters.mixtureIterationCount(); iteration++) {
            lower.update(centres, lowerCounts);
            upper.update(centres, upperCounts);
            for (int bin = 0; bin < counts.length; bin++) {
                double density = lower.computeDensity(centres[bin]);
                lowerCounts[bin] = counts[bin] * density / (density + upper.computeDensity(centres[bin]));
                upperCounts[bin] = counts[bin] - lowerCounts[bin];
            }
        }
        if (Math.min(lower.count, upper.count) < minCount - 0.5 || !(lower.location < upper.location)) {
            return NONE;
        }
        double total = lower.count + upper.count;
        // The small-sample correction of Akaike's criterion.
        double gain = -singleLogLikelihood
                - PARAMETER_COUNT * (PARAMETER_COUNT + 1) / Math.max(1, total - PARAMETER_COUNT - 1);
        for (int bin = 0; bin < counts.length; bin++) {
            double density = lower.computeDensity(centres[bin]) + upper.computeDensity(centres[bin]);
            gain += counts[bin] * StrictMath.log(density);
        }
        double from = lower.location;
        double to = upper.location;
        for (int halving = 0; halving < 12; halving++) {
            double middle = (from + to) / 2;
            if (lower.computeDensity(middle) > upper.computeDensity(middle)) {
                from = middle;
            } else {
                to = middle;
            }
        }
        double meanScale = (Math.sqrt(lower.squaredScale) + Math.sqrt(upper.squaredScale)) / 2;
        return new TwoModeFit((float) from, gain, (upper.location - lower.location) / meanScale);
    }
}
