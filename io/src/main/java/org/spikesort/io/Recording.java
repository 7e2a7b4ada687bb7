package org.spikesort.io;

import java.io.Serializable;
import java.util.List;
import java.util.OptionalDouble;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;

/** A multichannel recording with thread-safe random access to its samples. It holds no resource to close. */
public interface Recording extends Serializable {
    /** Returns the number of channels in the file, neural or not. */
    int channels();

    /** Returns the sampling rate of each channel, in Hz. */
    double rateHz();

    /** Returns the number of samples per channel. */
    long samples();

    /** Returns the microvolts per unit of the values from {@link #read}; empty if the file states no gain. */
    OptionalDouble uvPerCount();

    /** Returns the channels that are described as neural, with their groups and positions. */
    Probe probe();

    /**
     * Reads samples {@code start} to {@code start + count - 1}, minus the file's zero offset. Sample {@code start + t}
     * of {@code channels[c]} is written to {@code out[outOffset + t * channels.length + c]}.
     */
    void read(long start, int count, int[] channels, float[] out, int outOffset);

    /**
     * Returns the disjoint spans that are excluded from sorting, in time order: the user's exclusions, and the margins
     * around discontinuities.
     */
    default List<Span> excluded() {
        return List.of();
    }

    /** Returns the delay with which a multiplexed ADC samples {@code channel}, as a fraction of the sample period. */
    default double delaySamples(int channel) {
        return 0;
    }

    /** Returns how the file encodes its samples. */
    default Encoding encoding() {
        return Encoding.of(SampleType.INT16);
    }

    /** Returns the provenance of the samples. */
    default Origin origin() {
        return Origin.of("memory", List.of(), List.of(new Segment("", 0, samples(), 0, Double.NaN)));
    }
}
