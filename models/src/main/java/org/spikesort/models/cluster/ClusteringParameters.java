package org.spikesort.models.cluster;

import static org.spikesort.compute.check.ParameterChecks.requireAboveOne;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The recursive bimodality splits of {@link DivisiveClustering}. Distances are in noise standard deviations.
 *
 * @param clusterCostNats log likelihood that a further cluster must gain
 * @param componentCount principal components along which two modes are sought
 * @param maxSamplePointCount maximum number of points from which the components and the scatter are estimated
 * @param svdIterationCount power iterations of the truncated SVD
 * @param outlierEnergyFactor before the SVD, squared deviations are clipped to this multiple of their median
 * @param histogramBinCount bins of the histogram of one projection, to which two modes are fitted
 * @param refinementPassCount maximum projections on the difference of the two means, per initial partition
 * @param minBimodalityNats log-likelihood gain of two Student-t components over one that a split must exceed
 * @param minSquaredDistance squared distance between the two means that a split must exceed
 * @param minDistanceEnergyFraction it must also exceed this fraction of the squared norm of the common mean
 * @param minHalfSizeFactor each half of a unimodal cluster needs this multiple of the minimum cluster size
 * @param minBinWidthSd lower limit of the width of those bins
 * @param mixtureIterationCount EM iterations of the two-mode fit along one direction
 * @param minSeparationSd distance between the two modes, in units of their mean scale, that a split must exceed
 * @param minProgressNats the refinement of a partition ends when a pass gains less than this
 * @param tailDivisor initial partitions select the worst-fitting points, whose count falls by this factor each time
 * @param maxTimeBlockCount maximum number of blocks of consecutive points from which an episode is selected
 * @param amplitudeVariance relative variance of the amplitude within one cluster, by which that direction is discounted
 * @param tailVarianceFactor noise variance that the gain of a cluster assumes; above 1, since collisions make the tails
 *     heavy
 * @param mixtureSeparationSd replaces {@code minSeparationSd} for a cluster that is known to be a mixture
 * @param episodeSwitchFraction {@code mixtureSeparationSd} also applies if successive points change sides at under this
 *     fraction of the chance rate
 */
public record ClusteringParameters(
        double clusterCostNats,
        int componentCount,
        int maxSamplePointCount,
        int svdIterationCount,
        float outlierEnergyFactor,
        int histogramBinCount,
        int refinementPassCount,
        double minBimodalityNats,
        double minSquaredDistance,
        double minDistanceEnergyFraction,
        int minHalfSizeFactor,
        float minBinWidthSd,
        int mixtureIterationCount,
        double minSeparationSd,
        double minProgressNats,
        int tailDivisor,
        int maxTimeBlockCount,
        double amplitudeVariance,
        double tailVarianceFactor,
        double mixtureSeparationSd,
        double episodeSwitchFraction)
        implements Serializable {
    public static final ClusteringParameters DEFAULT = new ClusteringParameters(
            /* clusterCostNats= */ 60,
            /* componentCount= */ 8,
            /* maxSamplePointCount= */ 600,
            /* svdIterationCount= */ 6,
            /* outlierEnergyFactor= */ 2f,
            /* histogramBinCount= */ 96,
            /* refinementPassCount= */ 6,
            /* minBimodalityNats= */ 6,
            /* minSquaredDistance= */ 6,
            /* minDistanceEnergyFraction= */ 0.01,
            /* minHalfSizeFactor= */ 3,
            /* minBinWidthSd= */ 0.3f,
            /* mixtureIterationCount= */ 12,
            /* minSeparationSd= */ 3.3,
            /* minProgressNats= */ 1,
            /* tailDivisor= */ 6,
            /* maxTimeBlockCount= */ 48,
            /* amplitudeVariance= */ 0.01,
            /* tailVarianceFactor= */ 1.2,
            /* mixtureSeparationSd= */ 2.3,
            /* episodeSwitchFraction= */ 0.6);

    public ClusteringParameters {
        requireNonNegative("clusterCostNats", clusterCostNats);
        requirePositive("componentCount", componentCount);
        requirePositive("maxSamplePointCount", maxSamplePointCount);
        requirePositive("svdIterationCount", svdIterationCount);
        requirePositive("outlierEnergyFactor", outlierEnergyFactor);
        requireAboveOne("histogramBinCount", histogramBinCount);
        requirePositive("refinementPassCount", refinementPassCount);
        requireNonNegative("minBimodalityNats", minBimodalityNats);
        requireNonNegative("minSquaredDistance", minSquaredDistance);
        requireFraction("minDistanceEnergyFraction", minDistanceEnergyFraction);
        requirePositive("minHalfSizeFactor", minHalfSizeFactor);
        requirePositive("minBinWidthSd", minBinWidthSd);
        requireAboveOne("mixtureIterationCount", mixtureIterationCount);
        requirePositive("minSeparationSd", minSeparationSd);
        requireNonNegative("minProgressNats", minProgressNats);
        requireAboveOne("tailDivisor", tailDivisor);
        requireAboveOne("maxTimeBlockCount", maxTimeBlockCount);
        requireNonNegative("amplitudeVariance", amplitudeVariance);
        requirePositive("tailVarianceFactor", tailVarianceFactor);
        requirePositive("mixtureSeparationSd", mixtureSeparationSd);
        requireFraction("episodeSwitchFraction", episodeSwitchFraction);
    }

    /** Returns whether {@code count} of {@code totalCount} points gain more from a mean of their own than it costs. */
    public boolean earnsClusterCost(double count, double totalCount, double squaredDistance) {
        double gainNats = squaredDistance / (2 * tailVarianceFactor) - StrictMath.log(totalCount / count);
        return count * gainNats > clusterCostNats;
    }
}
