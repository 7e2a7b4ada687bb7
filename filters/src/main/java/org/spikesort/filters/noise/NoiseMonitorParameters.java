package org.spikesort.filters.noise;

import static org.spikesort.compute.check.ParameterChecks.requireAboveOne;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireFractionBelowOne;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The detection of changes of the noise. A ratio is a standard deviation divided by that of the whole recording.
 *
 * @param segmentMs duration of the segments in which each channel is tested
 * @param blockMs length of the blocks on which power is measured, before rounding to a multiple of 8 samples
 * @param blockCount blocks per segment
 * @param blockQuantile quantile of their powers that represents the noise
 * @param noisyRatio a channel is faulty above this multiple of the median channel's ratio, or of 1 if that is larger
 * @param flatRatio it is also faulty below this multiple of the median channel's ratio, or of 1 if that is smaller
 * @param changeRatio a span is rescaled if the ratio of its median channel differs from 1 by more than this factor
 * @param minRatio a span below this ratio holds no signal, and is not rescaled
 * @param chunkAgreementRatio the noise is estimated from the largest set of chunks that agree on every channel within
 *     this factor
 * @param maxPowerSpreadRatio a noisy channel's power is steady, unlike that of a burst of spikes: the opposite quantile
 *     is below this multiple
 */
public record NoiseMonitorParameters(
        double segmentMs,
        double blockMs,
        int blockCount,
        double blockQuantile,
        float noisyRatio,
        float flatRatio,
        float changeRatio,
        float minRatio,
        float chunkAgreementRatio,
        float maxPowerSpreadRatio)
        implements Serializable {
    public static final NoiseMonitorParameters DEFAULT = new NoiseMonitorParameters(
            /* segmentMs= */ 100,
            /* blockMs= */ 1.6,
            /* blockCount= */ 12,
            /* blockQuantile= */ 0.25,
            /* noisyRatio= */ 2.5f,
            /* flatRatio= */ 0.1f,
            /* changeRatio= */ 1.4f,
            /* minRatio= */ 0.05f,
            /* chunkAgreementRatio= */ 1.8f,
            /* maxPowerSpreadRatio= */ 2.5f);

    public NoiseMonitorParameters {
        requirePositive("segmentMs", segmentMs);
        requirePositive("blockMs", blockMs);
        requirePositive("blockCount", blockCount);
        requireFractionBelowOne("blockQuantile", blockQuantile);
        requireAboveOne("noisyRatio", noisyRatio);
        requireFraction("flatRatio", flatRatio);
        requireAboveOne("changeRatio", changeRatio);
        requireFraction("minRatio", minRatio);
        requireAboveOne("chunkAgreementRatio", chunkAgreementRatio);
        requireAboveOne("maxPowerSpreadRatio", maxPowerSpreadRatio);
    }
}
