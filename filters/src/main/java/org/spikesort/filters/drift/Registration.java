package org.spikesort.filters.drift;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.spikesort.compute.statistics.Quantiles;

/**
 * Estimates motion by registering the peaks of each time bin to a depth-amplitude histogram: first rigidly, then knot
 * by knot. Without an external reference, each iteration rebuilds the histogram from all peaks as currently aligned.
 */
public final class Registration {
    /** The knot index that stands for one rigid displacement of all knots. */
    private static final int ALL_KNOTS = -1;

    private final List<PeakLocations> timeBins;
    private final RegistrationParameters parameters;
    private final HistogramParameters histogramParameters;
    private final DisplacementHmm hmm;
    private final Drift drift;
    /** The displacements of {@link #drift}, which are updated in place. */
    private final float[][] displacements;

    private Registration(List<PeakLocations> timeBins, double lowUm, double highUm, MotionParameters motion) {
        this.timeBins = timeBins;
        parameters = motion.registration();
        histogramParameters = motion.histogram();
        hmm = new DisplacementHmm(motion.prior());
        double[] depths = new double[1 + (int) Math.max(1, Math.round((highUm - lowUm) / parameters.knotSpacingUm()))];
        for (int k = 0; k < depths.length; k++) {
            depths[k] = lowUm + k * (highUm - lowUm) / (depths.length - 1);
        }
        double[] times = new double[timeBins.size()];
        for (int t = 0; t < times.length; t++) {
            times[t] = timeBins.get(t).timeS();
        }
        displacements = new float[times.length][depths.length];
        drift = new Drift(times, depths, displacements);
    }

    /**
     * Returns the motion within {@code timeBins}, with a mean of zero at each knot, or empty if it is not significant.
     *
     * @param timeBins in time order
     * @param lowUm the minimum depth of the probe's contacts
     * @param highUm their maximum depth
     */
    public static Optional<Drift> estimateMotion(
            List<PeakLocations> timeBins, double lowUm, double highUm, MotionParameters parameters) {
        Registration registration = new Registration(timeBins, lowUm, highUm, parameters);
        double stationaryLogLikelihood = registration.computeLogLikelihood(registration.buildHistogram());
        registration.alignSequentially();
        registration.refineAlignment(registration::buildHistogram);
        DepthAmplitudeHistogram aligned = registration.buildHistogram();
        boolean significant =
                registration.isSignificant(stationaryLogLikelihood, aligned) || registration.hasExcursion(aligned);
        registration.centreDisplacements();
        return significant
                        && registration.drift.computeRangeUm()
                                > parameters.registration().minRangeUm()
                ? Optional.of(registration.drift)
                : Optional.empty();
    }

    /** Returns the displacement of {@code timeBins} from {@code reference}, or empty if it is not significant. */
    public static Optional<Drift> estimateMotionFromReference(
            PeakLocations reference,
            List<PeakLocations> timeBins,
            double lowUm,
            double highUm,
            MotionParameters parameters) {
        DepthAmplitudeHistogram histogram =
                new Registration(List.of(reference), lowUm, highUm, parameters).buildHistogram();
        Registration registration = new Registration(timeBins, lowUm, highUm, parameters);
        double stationaryLogLikelihood = registration.computeLogLikelihood(histogram);
        registration.refineAlignment(() -> histogram);
        return registration.isSignificant(stationaryLogLikelihood, histogram) || registration.hasExcursion(histogram)
                ? Optional.of(registration.drift)
                : Optional.empty();
    }

    /** Runs the rigid and then the non-rigid iterations, each against the next of {@code histograms}. */
    private void refineAlignment(Supplier<DepthAmplitudeHistogram> histograms) {
        for (int iteration = 0; iteration < parameters.rigidIterationCount(); iteration++) {
            alignKnot(ALL_KNOTS, parameters.rigidRadiusUm(), histograms.get());
        }
        for (int iteration = 0; iteration < parameters.localIterationCount(); iteration++) {
            DepthAmplitudeHistogram histogram = histograms.get();
            for (int knot = 0; knot < drift.depthsUm().length; knot++) {
                alignKnot(knot, parameters.localRadiusUm(), histogram);
            }
        }
    }

    /** Returns whether the current alignment gains enough log likelihood over {@code stationaryLogLikelihood}. */
    private boolean isSignificant(double stationaryLogLikelihood, DepthAmplitudeHistogram histogram) {
        double peakCount = 0;
        for (PeakLocations peaks : timeBins) {
            peakCount += peaks.logAmplitudes().length;
        }
        double chanceGain = parameters.chanceGainNats() * timeBins.size() * drift.depthsUm().length;
        return computeLogLikelihood(histogram) - stationaryLogLikelihood
                > chanceGain + parameters.minGainPerPeakNats() * peakCount;
    }

    /** Returns whether some time bins, however few, fit far better displaced than at the median displacement. */
    private boolean hasExcursion(DepthAmplitudeHistogram histogram) {
        float[] medians = new float[drift.depthsUm().length];
        float[] values = new float[displacements.length];
        for (int knot = 0; knot < medians.length; knot++) {
            for (int t = 0; t < values.length; t++) {
                values[t] = displacements[t][knot];
            }
            medians[knot] = Quantiles.selectUpperMedian(values);
        }
        double gain = 0;
        for (int t = 0; t < timeBins.size(); t++) {
            PeakLocations peaks = timeBins.get(t);
            double threshold = parameters.chanceGainNats() * medians.length
                    + parameters.excursionGainPerPeakNats() * peaks.depthsUm().length;
            gain += Math.max(
                    0,
                    scoreTimeBin(peaks, displacements[t], histogram)
                            - scoreTimeBin(peaks, medians, histogram)
                            - threshold);
        }
        return gain > parameters.minExcursionGainNats();
    }

    private double scoreTimeBin(PeakLocations peaks, float[] knotDisplacements, DepthAmplitudeHistogram histogram) {
        double sum = 0;
        for (int i = 0; i < peaks.depthsUm().length; i++) {
            float depth = peaks.depthsUm()[i];
            sum += histogram.interpolateLogDensity(
                    depth - drift.interpolateAtDepth(knotDisplacements, depth),
                    histogram.computeRowOffset(peaks.logAmplitudes()[i]));
        }
        return sum;
    }

    /** Initialises by aligning each time bin rigidly to the earlier ones, whose histogram motion has not blurred. */
    private void alignSequentially() {
        int radiusUm = parameters.rigidRadiusUm();
        DepthAmplitudeHistogram histogram = createEmptyHistogram();
        float previousUm = 0;
        for (int t = 0; t < timeBins.size(); t++) {
            float[] logLikelihoods = scoreDisplacements(t, ALL_KNOTS, -radiusUm, radiusUm, histogram);
            double maxLogPosterior = Double.NEGATIVE_INFINITY;
            for (int d = -radiusUm; d <= radiusUm; d++) {
                float penalty = Math.min(
                        parameters.maxInitialJumpPenaltyNats(),
                        Math.abs(d - previousUm) / parameters.initialJumpScaleUm());
                double logPosterior = logLikelihoods[d + radiusUm] - penalty;
                if (logPosterior > maxLogPosterior) {
                    maxLogPosterior = logPosterior;
                    Arrays.fill(displacements[t], d);
                }
            }
            previousUm = displacements[t][0];
            addAlignedPeaks(t, histogram);
            // Later time bins change the histogram less, so it is updated less often.
            if (t % (1 + t / parameters.smoothingIntervalDivisor()) == 0) {
                histogram.updateLogDensities();
            }
        }
    }

    /** Re-estimates the displacement over time of {@code knot}, which may be {@link #ALL_KNOTS}. */
    private void alignKnot(int knot, int radiusUm, DepthAmplitudeHistogram histogram) {
        boolean rigid = knot == ALL_KNOTS;
        float[][] logLikelihoods = new float[timeBins.size()][];
        int[] gridStartsUm = new int[logLikelihoods.length];
        for (int t = 0; t < gridStartsUm.length; t++) {
            gridStartsUm[t] = (rigid ? 0 : Math.round(displacements[t][knot])) - radiusUm;
            logLikelihoods[t] = scoreDisplacements(t, knot, gridStartsUm[t], radiusUm, histogram);
        }
        float[] means = hmm.computePosteriorMeans(drift.timesS(), logLikelihoods, gridStartsUm);
        for (int t = 0; t < means.length; t++) {
            Arrays.fill(displacements[t], rigid ? 0 : knot, rigid ? displacements[t].length : knot + 1, means[t]);
        }
    }

    /**
     * Returns the log likelihood of time bin {@code t} for each of {@code 2 * radiusUm + 1} displacements of
     * {@code knot} from {@code gridStartUm}, including the prior that ties it to the adjacent knots.
     */
    private float[] scoreDisplacements(
            int t, int knot, int gridStartUm, int radiusUm, DepthAmplitudeHistogram histogram) {
        boolean rigid = knot == ALL_KNOTS;
        PeakLocations peaks = timeBins.get(t);
        float[] current = displacements[t];
        float peakWeight = parameters.peakWeight();
        float[] logLikelihoods = new float[2 * radiusUm + 1];
        for (int i = 0; i < peaks.logAmplitudes().length; i++) {
            float depth = peaks.depthsUm()[i];
            float knotWeight = rigid ? 1 : (float) (1 - Math.abs(drift.computeKnotPosition(depth) - knot));
            // The depth corrected for all knots but this one.
            float baseDepth =
                    rigid ? depth : depth - drift.interpolateAtDepth(current, depth) + knotWeight * current[knot];
            int rowOffset = histogram.computeRowOffset(peaks.logAmplitudes()[i]);
            for (int d = 0; d < logLikelihoods.length && knotWeight > 0; d++) {
                logLikelihoods[d] += peakWeight
                        * histogram.interpolateLogDensity(baseDepth - knotWeight * (gridStartUm + d), rowOffset);
            }
        }
        for (int adjacent = knot - 1; !rigid && adjacent <= knot + 1; adjacent += 2) {
            for (int d = 0; d < logLikelihoods.length && adjacent >= 0 && adjacent < current.length; d++) {
                float zScore = (gridStartUm + d - current[adjacent]) / parameters.knotDifferenceSdUm();
                logLikelihoods[d] -= zScore * zScore / 2;
            }
        }
        return logLikelihoods;
    }

    /** Returns the log likelihood under {@code histogram} of all peaks as currently aligned. */
    private double computeLogLikelihood(DepthAmplitudeHistogram histogram) {
        double sum = 0;
        for (int t = 0; t < timeBins.size(); t++) {
            sum += scoreTimeBin(timeBins.get(t), displacements[t], histogram);
        }
        return sum;
    }

    /** Subtracts each knot's mean displacement, which minimises the correction. */
    private void centreDisplacements() {
        for (int knot = 0; knot < drift.depthsUm().length; knot++) {
            float mean = 0;
            for (float[] row : displacements) {
                mean += row[knot] / displacements.length;
            }
            for (float[] row : displacements) {
                row[knot] -= mean;
            }
        }
    }

    private DepthAmplitudeHistogram createEmptyHistogram() {
        double[] depths = drift.depthsUm();
        int marginUm = parameters.rigidRadiusUm();
        return new DepthAmplitudeHistogram(
                depths[0] - marginUm, depths[depths.length - 1] + marginUm, histogramParameters);
    }

    private DepthAmplitudeHistogram buildHistogram() {
        DepthAmplitudeHistogram histogram = createEmptyHistogram();
        for (int t = 0; t < timeBins.size(); t++) {
            addAlignedPeaks(t, histogram);
        }
        histogram.updateLogDensities();
        return histogram;
    }

    private void addAlignedPeaks(int t, DepthAmplitudeHistogram histogram) {
        for (int i = 0; i < timeBins.get(t).logAmplitudes().length; i++) {
            histogram.addPeak(computeAlignedDepth(t, i), timeBins.get(t).logAmplitudes()[i]);
        }
    }

    private float computeAlignedDepth(int t, int peak) {
        float depth = timeBins.get(t).depthsUm()[peak];
        return depth - drift.interpolateAtDepth(displacements[t], depth);
    }
}
