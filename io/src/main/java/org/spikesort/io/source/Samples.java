package org.spikesort.io.source;

import java.io.Serializable;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;

/** A thread-safe source of multichannel samples. It holds no open file. */
public interface Samples extends Serializable {
    /** Returns the number of channels. */
    int channels();

    /** Returns the number of samples per channel. */
    long length();

    /** Returns the encoding of the stored samples. */
    default Encoding encoding() {
        return Encoding.of(SampleType.INT16);
    }

    /** Writes sample {@code start + t} of {@code channels[c]} to {@code out[outOffset + t * stride + c]}. */
    void read(long start, int count, int[] channels, float[] out, int outOffset, int stride);
}
