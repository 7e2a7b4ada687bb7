package org.spikesort.models.sequence.inference;

import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;

/**
 * A segment of a whitened signal. It owns the spikes from sample {@code from} up to {@code to}, exclusive; the rest is
 * context, of at least 10 ms and 128 samples on either side.
 *
 * @param signal the samples, which inference overwrites with the residual
 */
public record Tile(Signal signal, int from, int to, TileConditions conditions) {
    public Tile(Signal signal, int from, int to) {
        this(signal, from, to, TileConditions.NOMINAL);
    }

    public Tile withSignal(Signal newSignal) {
        return new Tile(newSignal, from, to, conditions);
    }

    public Tile withRange(int newFrom, int newTo) {
        return new Tile(signal, newFrom, newTo, conditions);
    }

    public boolean containsSample(int sample) {
        return sample >= from && sample < to;
    }

    public void addTo(ObservedIntervals observedIntervals) {
        observedIntervals.add(signal.start() + from, to - from);
    }
}
