package org.spikesort.filters;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.linear.SampleSource;

/** An in-memory sample source with one array for each channel. */
public record InMemorySource(float[][] values) implements SampleSource {
    /** Returns independent white noise of unit variance. */
    public static InMemorySource generateNoise(long seed, int channelCount, int sampleCount) {
        Random random = new Random(seed);
        float[][] values = new float[channelCount][sampleCount];
        for (float[] column : values) {
            for (int t = 0; t < sampleCount; t++) {
                column[t] = (float) random.nextGaussian();
            }
        }
        return new InMemorySource(values);
    }

    /** Returns, for each channel of a linear probe, all channels by increasing distance. */
    int[][] computeNearestChannels() {
        return IntStream.range(0, getChannelCount())
                .mapToObj(c -> IntStream.range(0, getChannelCount())
                        .boxed()
                        .sorted(Comparator.comparingInt(other -> Math.abs(other - c)))
                        .mapToInt(Integer::intValue)
                        .toArray())
                .toArray(int[][]::new);
    }

    public Signal toSignal(long start) {
        Signal signal = Signal.zeros(getChannelCount(), values[0].length, start);
        for (int c = 0; c < getChannelCount(); c++) {
            System.arraycopy(values[c], 0, signal.values(), signal.indexOf(c, 0), signal.length());
        }
        return signal;
    }

    /** Adds a biphasic spike of about 20 samples, with its trough at {@code troughSample}. */
    public void addSpike(int channel, int troughSample, double amplitude) {
        for (int t = -20; t < 30; t++) {
            double trough = Math.exp(-t * t / 12.0);
            double rebound = 0.35 * Math.exp(-(t - 9) * (t - 9) / 70.0);
            values[channel][troughSample + t] += (float) (amplitude * (rebound - trough));
        }
    }

    @Override
    public int getChannelCount() {
        return values.length;
    }

    @Override
    public long getSampleCount() {
        return values[0].length;
    }

    @Override
    public void read(long start, int count, float[] out) {
        for (int c = 0; c < values.length; c++) {
            for (int t = 0; t < count; t++) {
                out[t * values.length + c] = values[c][(int) start + t];
            }
        }
    }
}
