package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The proposal of templates from clusters of residual peaks (births) or of one template's spikes (splits). An energy is
 * a squared norm.
 *
 * @param minSpikeCount minimum size of a cluster
 * @param noisePeakRateHz rate of the residual peaks of one sign on one channel in Gaussian noise
 * @param noisePeakFactor a cluster is rare if it is smaller than {@code minSpikeCount} plus this multiple of the
 *     expected noise peaks
 * @param rareNormMarginSd margin by which a rare cluster's norm must exceed {@link ResidualPeakParameters#thresholdSd}
 * @param violationEvidenceNats evidence from refractory violations above which a cluster is a mixture of units
 * @param mixtureSplitDistanceSd distance between its halves (a norm) above which such a mixture is split
 * @param shapeSplitResolutionFactor any other cluster is halved if the shapes of its halves differ by this multiple of
 *     the resolution
 * @param scatterNoiseFactor a compact cluster's median squared scatter may be this multiple of the noise's, plus the
 *     allowances below
 * @param scatterSquaredNorm constant allowance
 * @param largeClusterSpikeCount a cluster with more spikes is large
 * @param largeClusterScatterFraction allowance of a large cluster, as a fraction of its mean's energy
 * @param smallClusterScatterFraction the same for any other cluster
 * @param minIsolatedFraction except on a probe, births are first sought among the peaks that are not overlapped, if
 *     they are at least this fraction of all
 */
public record BirthSplitParameters(
        int minSpikeCount,
        double noisePeakRateHz,
        double noisePeakFactor,
        float rareNormMarginSd,
        double violationEvidenceNats,
        double mixtureSplitDistanceSd,
        double shapeSplitResolutionFactor,
        double scatterNoiseFactor,
        double scatterSquaredNorm,
        int largeClusterSpikeCount,
        double largeClusterScatterFraction,
        double smallClusterScatterFraction,
        double minIsolatedFraction)
        implements Serializable {
    public static final BirthSplitParameters DEFAULT = new BirthSplitParameters(
            /* minSpikeCount= */ 8,
            /* noisePeakRateHz= */ 0.15,
            /* noisePeakFactor= */ 2,
            /* rareNormMarginSd= */ 1f,
            /* violationEvidenceNats= */ 1,
            /* mixtureSplitDistanceSd= */ 1.5,
            /* shapeSplitResolutionFactor= */ 1.15,
            /* scatterNoiseFactor= */ 1.6,
            /* scatterSquaredNorm= */ 4,
            /* largeClusterSpikeCount= */ 100,
            /* largeClusterScatterFraction= */ 0.3,
            /* smallClusterScatterFraction= */ 0.08,
            /* minIsolatedFraction= */ 0.15);

    public BirthSplitParameters {
        requirePositive("minSpikeCount", minSpikeCount);
        requireNonNegative("noisePeakRateHz", noisePeakRateHz);
        requireNonNegative("noisePeakFactor", noisePeakFactor);
        requireNonNegative("rareNormMarginSd", rareNormMarginSd);
        requireNonNegative("violationEvidenceNats", violationEvidenceNats);
        requireNonNegative("mixtureSplitDistanceSd", mixtureSplitDistanceSd);
        requireNonNegative("shapeSplitResolutionFactor", shapeSplitResolutionFactor);
        requirePositive("scatterNoiseFactor", scatterNoiseFactor);
        requireNonNegative("scatterSquaredNorm", scatterSquaredNorm);
        requirePositive("largeClusterSpikeCount", largeClusterSpikeCount);
        requireFraction("largeClusterScatterFraction", largeClusterScatterFraction);
        requireFraction("smallClusterScatterFraction", smallClusterScatterFraction);
        requireFraction("minIsolatedFraction", minIsolatedFraction);
    }
}
