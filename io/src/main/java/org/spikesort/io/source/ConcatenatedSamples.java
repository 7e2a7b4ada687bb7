package org.spikesort.io.source;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.spikesort.io.samples.Encoding;

/**
 * Slices of other sources, concatenated in time.
 *
 * @param starts the start sample of each slice, followed by the total length
 */
public record ConcatenatedSamples(int channels, List<Slice> slices, long[] starts) implements Samples {
    /** The {@code length} samples of {@code source} that begin at sample {@code from}. */
    public record Slice(Samples source, long from, long length) implements Serializable {
        /** Returns the slice that covers all of {@code source}. */
        public static Slice of(Samples source) {
            return new Slice(source, 0, source.length());
        }
    }

    /** Concatenates the non-empty {@code slices}, which must each have {@code channels} channels. */
    public static ConcatenatedSamples of(int channels, List<Slice> slices) {
        List<Slice> nonEmpty =
                slices.stream().filter(slice -> slice.length() > 0).toList();
        long[] starts = new long[nonEmpty.size() + 1];
        for (int i = 0; i < nonEmpty.size(); i++) {
            starts[i + 1] = starts[i] + nonEmpty.get(i).length();
        }
        return new ConcatenatedSamples(channels, nonEmpty, starts);
    }

    @Override
    public long length() {
        return starts[slices.size()];
    }

    @Override
    public Encoding encoding() {
        return slices.isEmpty()
                ? Samples.super.encoding()
                : slices.get(0).source().encoding();
    }

    @Override
    public void read(long start, int count, int[] requestedChannels, float[] out, int outOffset, int stride) {
        int searchIndex = Arrays.binarySearch(starts, start);
        for (int i = searchIndex >= 0 ? searchIndex : -searchIndex - 2, framesDone = 0; framesDone < count; i++) {
            Slice slice = slices.get(i);
            long skipped = start + framesDone - starts[i];
            int frames = (int) Math.min(count - framesDone, slice.length() - skipped);
            slice.source()
                    .read(
                            slice.from() + skipped,
                            frames,
                            requestedChannels,
                            out,
                            outOffset + framesDone * stride,
                            stride);
            framesDone += frames;
        }
    }
}
