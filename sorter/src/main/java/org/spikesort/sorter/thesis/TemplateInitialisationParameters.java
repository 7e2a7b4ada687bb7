package org.spikesort.sorter.thesis;

import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of the clustering of threshold crossings that initialises {@link DscSorter}.
 *
 * @param thresholdSd detection threshold, in standard deviations of the noise
 * @param exclusionRadiusMs a crossing must be the largest within this time
 * @param beforeMs extent of a template before its extremum
 * @param afterMs extent of a template after its extremum
 * @param featureBeforeMs extent of the clustered samples before the extremum
 * @param featureAfterMs extent of the clustered samples after the extremum
 * @param minClusterSpikeCount minimum number of crossings in a cluster
 * @param maxClusterCount the minimum cluster size is raised so that the crossings of one channel and polarity give
 *     about this many clusters at most
 * @param maxScatterRatio limit on the ratio of a cluster's variance to that of the noise
 */
public record TemplateInitialisationParameters(
        float thresholdSd,
        double exclusionRadiusMs,
        double beforeMs,
        double afterMs,
        double featureBeforeMs,
        double featureAfterMs,
        int minClusterSpikeCount,
        int maxClusterCount,
        double maxScatterRatio)
        implements Serializable {
    public static final TemplateInitialisationParameters DEFAULT = new TemplateInitialisationParameters(
            /* thresholdSd= */ 4,
            /* exclusionRadiusMs= */ 1,
            /* beforeMs= */ 1,
            /* afterMs= */ 2,
            /* featureBeforeMs= */ 0.4,
            /* featureAfterMs= */ 0.8,
            /* minClusterSpikeCount= */ 15,
            /* maxClusterCount= */ 200,
            /* maxScatterRatio= */ 1.2);

    public TemplateInitialisationParameters {
        requirePositive("thresholdSd", thresholdSd);
        requirePositive("exclusionRadiusMs", exclusionRadiusMs);
        requirePositive("beforeMs", beforeMs);
        requirePositive("afterMs", afterMs);
        requirePositive("featureBeforeMs", featureBeforeMs);
        requirePositive("featureAfterMs", featureAfterMs);
        requirePositive("minClusterSpikeCount", minClusterSpikeCount);
        requirePositive("maxClusterCount", maxClusterCount);
        requirePositive("maxScatterRatio", maxScatterRatio);
        requireLess("featureBeforeMs", featureBeforeMs, "beforeMs", beforeMs);
        requireLess("featureAfterMs", featureAfterMs, "afterMs", afterMs);
    }
}
