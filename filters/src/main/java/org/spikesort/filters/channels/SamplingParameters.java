package org.spikesort.filters.channels;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;

import java.io.Serializable;

/**
 * Tuned limits on the chunks that are read for channel classification. The short sample covers all channels, and the
 * long sample only outliers.
 *
 * @param minChunkCount minimum number of chunks in either sample, if the recording is long enough
 * @param maxShortChunkCount maximum number of chunks in the short sample
 * @param maxShortReadValueCount maximum number of stored values that the frames of the short sample span
 * @param maxLongChunkCount maximum number of chunks in the long sample
 * @param maxLongReadValueCount maximum number of stored values that the frames of the long sample span
 * @param maxLongRetainedValueCount maximum number of values of the long sample that are held in memory
 * @param maxBlockSampleCount upper limit on the length of a block, which otherwise is one millisecond
 */
public record SamplingParameters(
        int minChunkCount,
        int maxShortChunkCount,
        int maxShortReadValueCount,
        int maxLongChunkCount,
        int maxLongReadValueCount,
        int maxLongRetainedValueCount,
        int maxBlockSampleCount)
        implements Serializable {
    public static final SamplingParameters DEFAULT = new SamplingParameters(
            /* minChunkCount= */ 8,
            /* maxShortChunkCount= */ 24,
            /* maxShortReadValueCount= */ 4_000_000,
            /* maxLongChunkCount= */ 480,
            /* maxLongReadValueCount= */ 24_000_000,
            /* maxLongRetainedValueCount= */ 1_500_000,
            /* maxBlockSampleCount= */ 256);

    public SamplingParameters {
        requireAtLeast("minChunkCount", minChunkCount, 1);
        requireAtLeast("maxShortChunkCount", maxShortChunkCount, 1);
        requireAtLeast("maxShortReadValueCount", maxShortReadValueCount, 1);
        requireAtLeast("maxLongChunkCount", maxLongChunkCount, 1);
        requireAtLeast("maxLongReadValueCount", maxLongReadValueCount, 1);
        requireAtLeast("maxLongRetainedValueCount", maxLongRetainedValueCount, 1);
        requireAtLeast("maxBlockSampleCount", maxBlockSampleCount, 1);
    }
}
