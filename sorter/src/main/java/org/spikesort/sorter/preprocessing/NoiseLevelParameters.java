package org.spikesort.sorter.preprocessing;

import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of the noise estimate for the signal-to-noise ratio, which they make accurate to 1%.
 *
 * @param chunkSamples length of a chunk, after decimation
 * @param totalChunkCount target for chunks times channels, which bounds the cost on large probes
 * @param minChunkCount minimum number of chunks requested
 * @param maxChunkCount maximum number of chunks
 */
public record NoiseLevelParameters(int chunkSamples, int totalChunkCount, int minChunkCount, int maxChunkCount)
        implements Serializable {
    public static final NoiseLevelParameters DEFAULT = new NoiseLevelParameters(
            /* chunkSamples= */ 4000, /* totalChunkCount= */ 2048, /* minChunkCount= */ 32, /* maxChunkCount= */ 128);

    public NoiseLevelParameters {
        requirePositive("chunkSamples", chunkSamples);
        requirePositive("totalChunkCount", totalChunkCount);
        requirePositive("minChunkCount", minChunkCount);
        requirePositive("maxChunkCount", maxChunkCount);
        requireLess("minChunkCount", minChunkCount, "maxChunkCount", maxChunkCount);
    }
}
