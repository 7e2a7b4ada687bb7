package org.spikesort.models.sequence.inference;

import java.util.List;
import org.spikesort.compute.signal.Signal;

/**
 * How a tile departs from the stationary white noise that the templates were learned in.
 *
 * @param noiseRatio the tile's noise level relative to the recording's, by which its signal has been divided
 * @param missingDirections orthonormal vectors over the channels that have been projected out of the signal, one for
 *     each faulty channel
 * @param suspectSpans the spans that have been zeroed as possible artefacts
 */
public record TileConditions(float noiseRatio, List<float[]> missingDirections, List<SuspectSpan> suspectSpans) {
    public static final TileConditions NOMINAL = new TileConditions(1, List.of(), List.of());

    /**
     * A span of high power, which is an artefact unless the templates explain it.
     *
     * @param samples its values before they were zeroed
     * @param spikeShaped whether it is a brief pulse that could be the spike of a neuron without a template
     */
    public record SuspectSpan(Signal samples, boolean spikeShaped) {}
}
