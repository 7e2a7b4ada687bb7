package org.spikesort.filters.noise;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of noise estimation.
 *
 * @param maxChunkCount maximum number of chunks of the recording on which noise is estimated
 * @param longChunkSampleCount chunk length with at most {@code maxLongChunkChannelCount} channels
 * @param shortChunkSampleCount chunk length with more channels
 * @param maxLongChunkChannelCount maximum channel count for long chunks
 * @param maxMedianSampleCount maximum number of evenly spaced samples from which a median magnitude is taken
 * @param spikeThresholdSd magnitude above which a sample counts as a spike, and is masked for the covariance
 * @param spikeGuardMs interval that is masked before such a sample
 * @param trailingGuardFactor interval that is masked after such a sample, as a multiple of {@code spikeGuardMs}
 * @param maskedChannelCount number of nearest channels, its own included, on which a spike is masked
 */
public record NoiseParameters(
        int maxChunkCount,
        int longChunkSampleCount,
        int shortChunkSampleCount,
        int maxLongChunkChannelCount,
        int maxMedianSampleCount,
        float spikeThresholdSd,
        double spikeGuardMs,
        int trailingGuardFactor,
        int maskedChannelCount)
        implements Serializable {
    public static final NoiseParameters DEFAULT = new NoiseParameters(
            /* maxChunkCount= */ 16,
            /* longChunkSampleCount= */ 4096,
            /* shortChunkSampleCount= */ 1024,
            /* maxLongChunkChannelCount= */ 16,
            /* maxMedianSampleCount= */ 4096,
            /* spikeThresholdSd= */ 5,
            /* spikeGuardMs= */ 1,
            /* trailingGuardFactor= */ 2,
            /* maskedChannelCount= */ 8);

    public NoiseParameters {
        requireAtLeast("maxChunkCount", maxChunkCount, 1);
        requireAtLeast("longChunkSampleCount", longChunkSampleCount, 1);
        requireAtLeast("shortChunkSampleCount", shortChunkSampleCount, 1);
        requireAtLeast("maxLongChunkChannelCount", maxLongChunkChannelCount, 0);
        requireAtLeast("maxMedianSampleCount", maxMedianSampleCount, 1);
        requirePositive("spikeThresholdSd", spikeThresholdSd);
        requirePositive("spikeGuardMs", spikeGuardMs);
        requireAtLeast("trailingGuardFactor", trailingGuardFactor, 1);
        requireAtLeast("maskedChannelCount", maskedChannelCount, 1);
    }

    /** Returns the length of one chunk, in samples after decimation. */
    public int getChunkLength(int channelCount) {
        return channelCount <= maxLongChunkChannelCount ? longChunkSampleCount : shortChunkSampleCount;
    }
}
