package org.spikesort.report;

import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;

/**
 * A recording of neurons that fire in round-robin order, each at 5 Hz, and drift 20 µm up a linear probe, with a slow
 * local field potential.
 */
record DriftingRecording(int channels, int neuronCount, int seconds, AtomicLong valuesRead) implements Recording {
    static final long RATE_HZ = 30_000;
    static final double PITCH_UM = 10;

    DriftingRecording(int channelCount, int neuronCount, int seconds) {
        this(channelCount, neuronCount, seconds, new AtomicLong());
    }

    /** Returns the number of samples between consecutive spikes of the population. */
    int getSpikeInterval() {
        return (int) RATE_HZ / 5 / neuronCount;
    }

    double getDepthUm(int neuron, double timeS) {
        return (neuron + 0.5) / neuronCount * channels * PITCH_UM + 20 * timeS / seconds;
    }

    static float evaluateWaveform(long lag, double distanceUm) {
        return (float) (-100 * Math.exp(-lag * lag / 18.0 - distanceUm * distanceUm / 800));
    }

    @Override
    public double rateHz() {
        return RATE_HZ;
    }

    @Override
    public long samples() {
        return seconds * RATE_HZ;
    }

    @Override
    public OptionalDouble uvPerCount() {
        return OptionalDouble.empty();
    }

    @Override
    public Probe probe() {
        return new Probe(
                IntStream.range(0, channels)
                        .mapToObj(c -> new Probe.Contact(c, 0, 0, c * PITCH_UM))
                        .toList(),
                true);
    }

    @Override
    public void read(long start, int count, int[] columns, float[] out, int offset) {
        valuesRead.addAndGet((long) count * columns.length);
        for (int t = 0; t < count; t++) {
            long nearest = (start + t + getSpikeInterval() / 2) / getSpikeInterval();
            double depth = getDepthUm((int) (nearest % neuronCount), (start + t) / rateHz());
            float lfp = (float) (500 * Math.sin((start + t) / 600.0));
            for (int c = 0; c < columns.length; c++) {
                out[offset + t * columns.length + c] =
                        lfp + evaluateWaveform(start + t - nearest * getSpikeInterval(), columns[c] * PITCH_UM - depth);
            }
        }
    }
}
