package org.spikesort.filters.linear;

import java.io.Serializable;

/** A thread-safe reader of interleaved multichannel samples. */
public interface SampleSource extends Serializable {
    int getChannelCount();

    long getSampleCount();

    /** Writes sample {@code start + t} of channel c to {@code out[t * channels() + c]}. */
    void read(long start, int count, float[] out);

    /** Returns a view for one read that replaces non-finite values, so that a filter does not propagate them. */
    default SampleSource fillGaps() {
        return new GapFillingSource(this, /* minFlatRunSampleCount= */ Integer.MAX_VALUE);
    }
}
