package org.spikesort.io.nwb;

import io.jhdf.HdfFile;
import io.jhdf.api.dataset.ChunkedDataset;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.source.Decoder;
import org.spikesort.io.source.Samples;

/** Samples in a chunked HDF5 dataset, with an LRU cache of decompressed chunks, since jhdf caches none. */
final class ChunkedSamples implements Samples {
    private static final long serialVersionUID = 1L;

    /**
     * Cache capacity: two rows of the 10 MB chunks that converters write for 384 channels, or a quarter of the heap if
     * less.
     */
    private static final long CACHE_BYTES =
            Math.min(160 << 20, Runtime.getRuntime().maxMemory() / 4);

    private final String file;
    private final String path;
    private final Encoding encoding;
    private final int channelCount;
    private final long length;
    private final int rank;
    private final int chunkFrames;
    private final int chunkChannels;
    private final boolean compressed;

    /** The dataset, opened at the first read. Its file is closed when this object is garbage-collected. */
    private transient @Nullable ChunkedDataset dataset;

    private transient @Nullable Map<Long, CompletableFuture<ByteBuffer>> cache;

    ChunkedSamples(Path file, ChunkedDataset dataset, Encoding encoding, int channelCount, long length) {
        this.file = Origin.name(file);
        this.encoding = encoding;
        this.channelCount = channelCount;
        this.length = length;
        path = dataset.getPath();
        rank = dataset.getDimensionsAsLong().length;
        chunkFrames = dataset.getChunkDimensions()[0];
        chunkChannels = rank == 1 ? 1 : dataset.getChunkDimensions()[1];
        compressed = !dataset.getFilters().isEmpty();
        if (chunkFrames < 1
                || chunkChannels < 1
                || getChunkBytes() > Runtime.getRuntime().maxMemory() / 8.0
                || getChunkBytes() > 1 << 30
                || length > Integer.MAX_VALUE) {
            throw BadInputException.broken(
                    file, path + " has chunks too large for memory, or more than 2^31 samples in chunks");
        }
    }

    private double getChunkBytes() {
        return (double) chunkFrames * chunkChannels * encoding.type().bytes();
    }

    @Override
    public int channels() {
        return channelCount;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public Encoding encoding() {
        return encoding;
    }

    @Override
    public void read(long start, int count, int[] requestedChannels, float[] out, int offset, int stride) {
        int bytes = encoding.type().bytes();
        for (int first = 0, last; first < requestedChannels.length; first = last) {
            int column = requestedChannels[first] / chunkChannels;
            for (last = first; last < requestedChannels.length && requestedChannels[last] / chunkChannels == column; ) {
                last++;
            }
            int[] channelsInChunk = Arrays.stream(requestedChannels, first, last)
                    .map(channel -> channel % chunkChannels)
                    .toArray();
            Decoder decoder = new Decoder(encoding, chunkChannels * bytes, bytes, channelsInChunk);
            for (int framesRead = 0, frameCount; framesRead < count; framesRead += frameCount) {
                int frameInChunk = (int) ((start + framesRead) % chunkFrames);
                frameCount = Math.min(count - framesRead, chunkFrames - frameInChunk);
                ByteBuffer chunk = getChunk((int) ((start + framesRead) / chunkFrames), column);
                decoder.decode(
                        chunk,
                        frameInChunk * chunkChannels * bytes,
                        frameCount,
                        out,
                        offset + framesRead * stride + first,
                        stride);
            }
        }
    }

    /** Reads sample {@code index} of the first channel in double precision. */
    double readValue(long index) {
        ByteBuffer chunk = getChunk((int) (index / chunkFrames), 0).duplicate().order(encoding.order());
        return encoding.type()
                .get(
                        chunk,
                        (int) (index % chunkFrames)
                                * chunkChannels
                                * encoding.type().bytes());
    }

    /**
     * Returns the chunk at {@code row} and {@code column}. The first thread to request it decompresses it; the others
     * wait.
     */
    private ByteBuffer getChunk(int row, int column) {
        CompletableFuture<ByteBuffer> pending = new CompletableFuture<>();
        CompletableFuture<ByteBuffer> cached = putIfAbsent((long) row << 32 | column, pending);
        if (cached == null) {
            pending.completeAsync(
                    () -> NwbReader.translateErrors(Path.of(file), () -> loadChunk(row, column)), Runnable::run);
        }
        try {
            return (cached == null ? pending : cached).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private synchronized @Nullable CompletableFuture<ByteBuffer> putIfAbsent(
            long key, CompletableFuture<ByteBuffer> pending) {
        if (cache == null) {
            cache = new LinkedHashMap<>(16, 0.75f, true);
        }
        CompletableFuture<ByteBuffer> cached = cache.putIfAbsent(key, pending);
        if (cache.size() > Math.clamp(CACHE_BYTES / getChunkBytes(), 1, 4096)) {
            cache.remove(cache.keySet().iterator().next());
        }
        return cached;
    }

    private ByteBuffer loadChunk(int row, int column) {
        int[] offset = Arrays.copyOf(new int[] {row * chunkFrames, column * chunkChannels}, rank);
        ByteBuffer chunk = compressed
                ? ByteBuffer.wrap(getDataset().getDecompressedChunk(offset))
                : getDataset().getRawChunkBuffer(offset).slice();
        if (chunk.limit() < getChunkBytes()) {
            throw BadInputException.broken(
                    Path.of(file),
                    "a chunk of " + path + " has " + chunk.limit() + " bytes, expected " + (long) getChunkBytes());
        }
        return chunk;
    }

    private synchronized ChunkedDataset getDataset() {
        if (dataset == null) {
            dataset = (ChunkedDataset) new HdfFile(Path.of(file)).getDatasetByPath(path);
        }
        return dataset;
    }
}
