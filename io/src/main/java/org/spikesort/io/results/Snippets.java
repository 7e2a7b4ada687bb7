package org.spikesort.io.results;

import java.io.IOException;
import org.spikesort.compute.kernel.Kernels;

/** The band-passed snippet around each spike of a sorting, which curation programs need. */
public interface Snippets {
    /** The number of features per channel. */
    int COMPONENT_COUNT = 3;

    /** Receives the snippet of a spike on its unit's channels, in channel-major order. */
    @FunctionalInterface
    interface Visitor {
        void visit(int spike, float[] values) throws IOException;
    }

    /** Returns the number of samples per channel, which equals the length of a unit's waveform. */
    int length();

    /** Returns the number of samples before the extremum. */
    int samplesBeforePeak();

    /** Returns the temporal principal components, concatenated, each of {@link #length} samples. */
    float[] components();

    /** Visits all spikes, in time order. */
    void forEach(Visitor visitor) throws IOException;

    /** Returns the projection of {@code channel} of the snippet {@code values} onto {@code component}. */
    default float computeFeature(float[] values, int channel, int component) {
        return Kernels.BEST.dot(values, channel * length(), components(), component * length(), length());
    }
}
