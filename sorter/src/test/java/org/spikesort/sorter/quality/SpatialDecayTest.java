package org.spikesort.sorter.quality;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.spikesort.compute.Runner;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.spikes.SpikeTrain;
import org.spikesort.sorter.waveforms.MeanWaveform;
import org.spikesort.sorter.waveforms.MeanWaveformParameters;

class SpatialDecayTest {
    private static final int EVENT_SAMPLE = 500;
    private static final double[] SIMILAR_GAINS = {1, 0.8, 0.95, 0.85};

    private static double computeSpike(double ms) {
        return 0.3 * Math.exp(-0.5 * Math.pow((ms - 0.5) / 0.28, 2)) - Math.exp(-0.5 * Math.pow(ms / 0.15, 2));
    }

    /** One event of {@code shape}, a function of milliseconds, on a constant offset. */
    private static final class EventRecording implements Recording {
        private static final long serialVersionUID = 1L;

        private final Probe probe;
        private final double[] gains;
        private final double[] values;

        EventRecording(DoubleUnaryOperator shape, double pitchUm, double[] gains) {
            this.gains = gains;
            probe = new Probe(
                    IntStream.range(0, gains.length)
                            .mapToObj(c -> new Probe.Contact(c, 0, 0, c * pitchUm))
                            .toList(),
                    pitchUm > 0);
            values = IntStream.range(-EVENT_SAMPLE, EVENT_SAMPLE)
                    .mapToDouble(t -> shape.applyAsDouble(t / 20.0))
                    .toArray();
        }

        @Override
        public int channels() {
            return gains.length;
        }

        @Override
        public double rateHz() {
            return 20_000;
        }

        @Override
        public long samples() {
            return values.length;
        }

        @Override
        public OptionalDouble uvPerCount() {
            return OptionalDouble.empty();
        }

        @Override
        public Probe probe() {
            return probe;
        }

        @Override
        public void read(long start, int count, int[] channels, float[] out, int outOffset) {
            for (int i = 0; i < count * channels.length; i++) {
                out[outOffset + i] = (float)
                        (500 + 100 * gains[channels[i % channels.length]] * values[(int) start + i / channels.length]);
            }
        }
    }

    private static boolean isDecayAbsent(DoubleUnaryOperator shape, double pitchUm, double snr, double... gains) {
        Recording recording = new EventRecording(shape, pitchUm, gains);
        ChannelGroup group = ChannelGroup.of(recording, recording.probe()).getFirst();
        SpikeTrain.Builder train = new SpikeTrain.Builder(0);
        train.add(EVENT_SAMPLE, 10, 1, 0);
        MeanWaveform waveform = MeanWaveform.computeWaveforms(
                        group, List.of(train.build()), new int[] {0}, MeanWaveformParameters.DEFAULT, Runner.threads(1))
                .getFirst();
        return new SpatialDecay(SpatialDecayParameters.DEFAULT).isAbsent(group, waveform, snr);
    }

    @Test
    void detectsTetrodeTransientOfAnyTimeConstantAndPolarity() {
        for (double timeConstantMs : new double[] {0.1, 0.3, 1, 3, 30}) {
            for (int sign : new int[] {-1, 1}) {
                DoubleUnaryOperator transientShape = ms -> ms < 0 ? 0 : sign * Math.exp(-ms / timeConstantMs);
                assertTrue(isDecayAbsent(transientShape, 0, 8, SIMILAR_GAINS), sign + ", " + timeConstantMs);
            }
        }
    }

    @Test
    void acceptsTetrodeSpikeUnlessLargeAndEqualOnAllWires() {
        assertFalse(isDecayAbsent(SpatialDecayTest::computeSpike, 0, 20, SIMILAR_GAINS));
        assertFalse(isDecayAbsent(SpatialDecayTest::computeSpike, 0, 5, 1, 1, 1, 1));
        assertTrue(isDecayAbsent(SpatialDecayTest::computeSpike, 0, 20, 1, 1, 1, 1));
        assertFalse(isDecayAbsent(SpatialDecayTest::computeSpike, 0, 20, 1, 0.95, 1, 0.96));
        assertFalse(isDecayAbsent(ms -> -computeSpike(ms), 0, 20, 1, 0.5, 0.3, 0.7));
    }

    @Test
    void requiresDecayOnProbeForAnyShape() {
        assertTrue(isDecayAbsent(SpatialDecayTest::computeSpike, 40, 5, SIMILAR_GAINS));
        assertFalse(isDecayAbsent(SpatialDecayTest::computeSpike, 15, 5, SIMILAR_GAINS));
        assertFalse(isDecayAbsent(SpatialDecayTest::computeSpike, 40, 5, 0.6, 1, 0.7, 0.3));
    }

    @Test
    void ignoresSingleChannelAndOppositePolarities() {
        assertFalse(isDecayAbsent(ms -> -computeSpike(ms), 0, 20, 1));
        assertFalse(isDecayAbsent(SpatialDecayTest::computeSpike, 0, Double.NaN, 1, -1, 1, -1));
    }
}
