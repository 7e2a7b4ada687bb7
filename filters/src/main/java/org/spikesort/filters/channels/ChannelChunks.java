package org.spikesort.filters.channels;

/**
 * The concatenated sampled chunks of one channel.
 *
 * @param blockLength the number of samples in a block of one millisecond
 * @param missingCount the number of non-finite values, which were replaced
 */
public record ChannelChunks(float[] values, int chunkLength, int blockLength, int missingCount) {
    int getChunkCount() {
        return values.length / chunkLength;
    }

    /** Returns one detector for each chunk. */
    TraceEventDetector[] createDetectors(double noiseSd, EventShapeParameters parameters) {
        TraceEventDetector[] detectors = new TraceEventDetector[getChunkCount()];
        for (int chunk = 0; chunk < detectors.length; chunk++) {
            detectors[chunk] = new TraceEventDetector(
                    values, chunk * chunkLength, (chunk + 1) * chunkLength, blockLength, noiseSd, parameters);
        }
        return detectors;
    }
}
