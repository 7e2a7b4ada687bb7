package org.spikesort.models.sequence.dictionary;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.spikesort.models.sequence.parameters.PriorParameters;
import org.spikesort.models.sequence.parameters.TrendParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;

/**
 * The prior on a template's rate (pi) and amplitude (Phi). The rate and the mean amplitude are each a slow trend times
 * a factor that depends on the bin of the interspike interval (ISI) since the last spike of the template's unit.
 */
public final class SpikePrior implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The index of the last ISI bin, which holds all intervals beyond the last edge. */
    public static final int LAST_ISI_BIN = 7;
    /** The number of leading ISI bins that lie within the refractory period. */
    public static final int REFRACTORY_BIN_COUNT = 2;

    /** The expected number of spikes that the prior was fitted to. */
    final double spikeCount;
    /** The log of the mean rate, in spikes per sample. */
    public final float logRate;

    public final PiecewiseLinearTrend logRateTrend;
    /** The slow trend of the mean amplitude. */
    public final PiecewiseLinearTrend gain;
    /** For each ISI bin, the log of the factor on the rate. */
    final float[] logHazard = new float[LAST_ISI_BIN + 1];
    /** For each ISI bin, the factor on the mean amplitude. */
    public final float[] recovery = new float[LAST_ISI_BIN + 1];
    /** For each ISI bin, the variance of the amplitude around its mean. */
    public final float[] variance = new float[LAST_ISI_BIN + 1];

    /**
     * Fits the prior to {@code spikes}: the M-step.
     *
     * @param train the times of all spikes of the template's unit, in increasing order
     * @param energy the template's squared norm
     * @param allowBursts whether to allow for bursts that have not been observed, so that the next E-step can find them
     */
    SpikePrior(
            TemplateGeometry geometry,
            List<SpikeObservation> spikes,
            long[] train,
            ObservedIntervals observedIntervals,
            float energy,
            boolean allowBursts) {
        int[] bins = new int[spikes.size()];
        double[] counts = new double[LAST_ISI_BIN + 1];
        double sum = 1e-3;
        for (int i = 0; i < bins.length; i++) {
            SpikeObservation spike = spikes.get(i);
            bins[i] = findIsiBinAt(geometry, spike.time(), train);
            counts[bins[i]] += spike.probability();
            sum += spike.probability();
        }
        spikeCount = sum;
        logRate = (float) StrictMath.log(spikeCount / observedIntervals.getSampleCount());
        PriorParameters parameters = geometry.parameters.prior();
        int knotCount = geometry.options.trends() ? chooseKnotCount(parameters.trend(), spikeCount) : 1;
        double width = (double) observedIntervals.getEndSample() / knotCount;
        fitHazard(geometry, counts, train, observedIntervals);
        logRateTrend = new PiecewiseLinearTrend(
                fitRate(parameters.trend(), spikes, observedIntervals.countSamplesByBin(knotCount), width), width);
        Arrays.fill(recovery, 1);
        PiecewiseLinearTrend constantGain = new PiecewiseLinearTrend(new float[] {1}, width);
        fitRecovery(geometry, spikes, bins, constantGain, energy);
        gain = new PiecewiseLinearTrend(fitGain(parameters, spikes, bins, knotCount, width, energy), width);
        fitRecovery(geometry, spikes, bins, gain, energy);
        if (allowBursts && geometry.options.isiDependence()) {
            allowUnseenBursts(geometry, energy);
        }
    }

    /** Creates a prior with constant trends and the given factors for each ISI bin. */
    SpikePrior(float logRate, float gain, float[] logHazard, float[] recovery, float[] variance) {
        spikeCount = 0;
        this.logRate = logRate;
        logRateTrend = new PiecewiseLinearTrend(new float[] {logRate}, 1);
        this.gain = new PiecewiseLinearTrend(new float[] {gain}, 1);
        System.arraycopy(logHazard, 0, this.logHazard, 0, LAST_ISI_BIN + 1);
        System.arraycopy(recovery, 0, this.recovery, 0, LAST_ISI_BIN + 1);
        System.arraycopy(variance, 0, this.variance, 0, LAST_ISI_BIN + 1);
    }

    private static int chooseKnotCount(TrendParameters parameters, double spikeCount) {
        return (int) Math.max(
                Math.min(parameters.sparseMaxKnotCount(), 1 + spikeCount / parameters.sparseSpikesPerKnot()),
                Math.min(parameters.maxKnotCount(), spikeCount / parameters.spikesPerKnot()));
    }

    /** Raises the hazard of the burst bins to {@code burstRateHz}, with a lower and more variable amplitude. */
    private void allowUnseenBursts(TemplateGeometry geometry, float energy) {
        PriorParameters parameters = geometry.parameters.prior();
        double minEnergy = parameters.burstEnergyFraction()
                * geometry.parameters.template().lowSnrSquaredNorm();
        float minLogHazard = (float) StrictMath.log(parameters.burstRateHz() / 1000 / geometry.samplesPerMs) - logRate;
        for (int bin = REFRACTORY_BIN_COUNT; bin < LAST_ISI_BIN - 1; bin++) {
            if (logHazard[bin] < minLogHazard && energy > minEnergy) {
                logHazard[bin] = minLogHazard;
                recovery[bin] = Math.min(recovery[bin], parameters.burstRecoveryFraction() * recovery[LAST_ISI_BIN]);
                variance[bin] = Math.max(variance[bin], parameters.burstAmplitudeVariance());
            }
        }
    }

    /** Returns whether the template is nearly silent for a part of the time. */
    public boolean isTransient(TrendParameters parameters) {
        float minLogRate = 0;
        float maxLogRate = Float.NEGATIVE_INFINITY;
        for (float knot : logRateTrend.knots()) {
            minLogRate = Math.min(minLogRate, knot);
            maxLogRate = Math.max(maxLogRate, knot);
        }
        return maxLogRate - minLogRate > parameters.transientLogRateRange();
    }

    /**
     * Returns the log of the factor on the rate in {@code bin}; 0 in a refractory bin unless
     * {@code useRefractoryPrior}.
     */
    public float getLogHazard(int bin, boolean useRefractoryPrior) {
        return bin < REFRACTORY_BIN_COUNT && !useRefractoryPrior ? 0 : logHazard[bin];
    }

    /** Returns the mean amplitude of a spike at {@code time}, given the {@code train} that the prior was fitted to. */
    public float computeMeanAmplitude(TemplateGeometry geometry, long time, long[] train) {
        return gain.evaluateAt(time) * recovery[findIsiBinAt(geometry, time, train)];
    }

    private static int findIsiBinAt(TemplateGeometry geometry, long time, long[] train) {
        int found = Arrays.binarySearch(train, time - geometry.getDeadTimeSamples());
        int last = (found < 0 ? -found - 1 : found) - 1;
        return last < 0 ? LAST_ISI_BIN : findIsiBin(geometry, time - train[last]);
    }

    public static int findIsiBin(TemplateGeometry geometry, long interval) {
        int bin = LAST_ISI_BIN;
        while (bin > 0 && (double) interval < getUpperEdgeMs(geometry, bin - 1) * geometry.samplesPerMs) {
            bin--;
        }
        return bin;
    }

    /** Returns the longest ISI that affects the prior, in samples. */
    public static int getMaxIsiSamples(TemplateGeometry geometry) {
        return geometry.toSamples(getUpperEdgeMs(geometry, LAST_ISI_BIN - 1));
    }

    private static double getUpperEdgeMs(TemplateGeometry geometry, int bin) {
        PriorParameters.IsiBins edges = geometry.parameters.prior().isiBins();
        return switch (bin) {
            case 0 -> geometry.parameters.refractory().priorSplitMs();
            case 1 -> geometry.parameters.refractory().priorEndMs();
            case 2 -> edges.firstEdgeMs();
            case 3 -> edges.secondEdgeMs();
            case 4 -> edges.thirdEdgeMs();
            case 5 -> edges.fourthEdgeMs();
            case 6 -> edges.fifthEdgeMs();
            default ->
                throw new IllegalArgumentException("bin must be from 0 to " + (LAST_ISI_BIN - 1) + ", got " + bin);
        };
    }

    private void fitHazard(
            TemplateGeometry geometry, double[] counts, long[] train, ObservedIntervals observedIntervals) {
        PriorParameters parameters = geometry.parameters.prior();
        double pseudoCount = parameters.pseudoSpikeCount();
        double[] exposures = new double[LAST_ISI_BIN + 1];
        exposures[LAST_ISI_BIN] = observedIntervals.getSampleCount();
        for (int i = 0; i < train.length; i++) {
            double interval = i + 1 < train.length ? train[i + 1] - train[i] : Double.POSITIVE_INFINITY;
            double from = geometry.getDeadTimeSamples();
            for (int bin = 0; bin < LAST_ISI_BIN && interval > from; bin++) {
                double to = Math.min(interval, getUpperEdgeMs(geometry, bin) * geometry.samplesPerMs);
                exposures[bin] += to - from;
                exposures[LAST_ISI_BIN] -= to - from;
                from = to;
            }
        }
        for (int bin = 0; bin <= LAST_ISI_BIN; bin++) {
            double expected = Math.max(0, exposures[bin]) * spikeCount / observedIntervals.getSampleCount();
            // A refractory bin has a smaller pseudo-count, so that only many spikes raise its hazard.
            double ratio = bin < REFRACTORY_BIN_COUNT
                    ? Math.min(1, (counts[bin] + parameters.refractoryPseudoSpikeCount()) / (expected + pseudoCount))
                    : (counts[bin] + pseudoCount) / (expected + pseudoCount);
            logHazard[bin] =
                    bin < REFRACTORY_BIN_COUNT || geometry.options.isiDependence() ? (float) StrictMath.log(ratio) : 0;
        }
    }

    private float[] fitRate(
            TrendParameters parameters, List<SpikeObservation> spikes, double[] observedSamples, double width) {
        double[] roots = new double[observedSamples.length];
        double[] precisions = new double[observedSamples.length];
        for (SpikeObservation spike : spikes) {
            roots[Math.min(roots.length - 1, (int) (spike.time() / width))] += spike.probability();
        }
        double rate = StrictMath.exp(logRate);
        for (int knot = 0; knot < roots.length; knot++) {
            // The square root of a Poisson count has variance 1/4.
            double expected = rate * observedSamples[knot];
            precisions[knot] = 4 / parameters.rateDispersionFactor() * expected;
            roots[knot] = expected > 0 ? Math.sqrt((roots[knot] + 0.25) / expected) : 0;
        }
        float[] knots = PiecewiseLinearTrend.smoothValues(roots, precisions, parameters);
        for (int knot = 0; knot < knots.length; knot++) {
            knots[knot] = logRate + 2 * (float) StrictMath.log(Math.max(parameters.minRootRateFraction(), knots[knot]));
        }
        return knots;
    }

    private float[] fitGain(
            PriorParameters parameters,
            List<SpikeObservation> spikes,
            int[] bins,
            int knotCount,
            double width,
            float energy) {
        double[] means = new double[knotCount];
        double[] weights = new double[knotCount];
        double sumOfSquares = 0;
        for (int i = 0; i < bins.length; i++) {
            SpikeObservation spike = spikes.get(i);
            int knot = Math.min(knotCount - 1, (int) (spike.time() / width));
            double amplitude = spike.amplitude() / recovery[bins[i]];
            means[knot] += spike.probability() * amplitude;
            weights[knot] += spike.probability();
            sumOfSquares += spike.probability() * amplitude * amplitude;
        }
        for (int knot = 0; knot < knotCount; knot++) {
            means[knot] /= weights[knot] + 1e-12;
            sumOfSquares -= weights[knot] * means[knot] * means[knot];
        }
        double observedVariance = Math.max(1 / energy, sumOfSquares / Math.max(1, spikeCount - knotCount));
        for (int knot = 0; knot < knotCount; knot++) {
            weights[knot] /= observedVariance;
        }
        float[] smoothed = PiecewiseLinearTrend.smoothValues(means, weights, parameters.trend());
        for (int knot = 0; knot < knotCount; knot++) {
            smoothed[knot] = Math.max(parameters.minGainFraction(), smoothed[knot]);
        }
        return smoothed;
    }

    private void fitRecovery(
            TemplateGeometry geometry,
            List<SpikeObservation> spikes,
            int[] bins,
            PiecewiseLinearTrend trend,
            float energy) {
        double[][] moments = new double[LAST_ISI_BIN + 1][3];
        for (int i = 0; i < bins.length; i++) {
            SpikeObservation spike = spikes.get(i);
            double amplitude = spike.amplitude() / trend.evaluateAt(spike.time());
            double[] moment = moments[geometry.options.isiDependence() ? bins[i] : LAST_ISI_BIN];
            moment[0] += spike.probability();
            moment[1] += spike.probability() * amplitude;
            moment[2] += spike.probability() * amplitude * amplitude;
        }
        PriorParameters parameters = geometry.parameters.prior();
        double meanPseudoCount = parameters.pseudoSpikeCount();
        double variancePseudoCount = parameters.variancePseudoSpikeCount();
        float minVariance = parameters.minAmplitudeSdFraction() * parameters.minAmplitudeSdFraction();
        float maxVariance = parameters.maxAmplitudeSdFraction() * parameters.maxAmplitudeSdFraction();
        float maxRestedVariance = energy > geometry.parameters.template().lowSnrSquaredNorm()
                ? parameters.maxRestedAmplitudeVariance()
                : maxVariance;
        // Each bin is shrunk towards the next longer one, and the longest towards mean 1 and the initial variance.
        double mean = 1;
        double observedVariance = parameters.initialAmplitudeVariance() + 1 / energy;
        for (int bin = LAST_ISI_BIN; bin >= 0; bin--) {
            double[] moment = moments[bin];
            mean = (moment[1] + meanPseudoCount * mean) / (moment[0] + meanPseudoCount);
            double sumOfSquares = moment[2] - 2 * mean * moment[1] + mean * mean * moment[0];
            observedVariance =
                    (sumOfSquares + variancePseudoCount * observedVariance) / (moment[0] + variancePseudoCount);
            recovery[bin] = (float) Math.max(parameters.minRecoveryFraction(), mean);
            variance[bin] = (float) Math.max(
                    minVariance,
                    Math.min(bin == LAST_ISI_BIN ? maxRestedVariance : maxVariance, observedVariance - 1 / energy));
        }
    }
}
