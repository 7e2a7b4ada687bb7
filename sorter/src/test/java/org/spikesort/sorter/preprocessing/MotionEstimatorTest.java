package org.spikesort.sorter.preprocessing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.filters.drift.Drift;
import org.spikesort.filters.drift.MotionParameters;
import org.spikesort.filters.drift.PeakLocations;
import org.spikesort.io.Probe;
import org.spikesort.io.Probe.Contact;
import org.spikesort.io.Recording;
import org.spikesort.sorter.Pipeline;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.SorterParameters;

class MotionEstimatorTest {
    private static final double RATE_HZ = 12_000;
    private static final int SAMPLE_COUNT = 8 * 16_384;
    private static final int CHANNEL_COUNT = 16;
    private static final double PITCH_UM = 20;
    private static final Runner RUNNER = Runner.threads(1);
    private static final MotionEstimator ESTIMATOR =
            new MotionEstimator(true, PeakLocalisationParameters.DEFAULT, MotionParameters.DEFAULT);

    @SuppressWarnings("ArrayRecordComponent")
    private record ArrayRecording(
            float[] frames, @SuppressWarnings("serial") Probe probe) implements Recording {
        @Override
        public int channels() {
            return probe.contacts().size();
        }

        @Override
        public double rateHz() {
            return RATE_HZ;
        }

        @Override
        public long samples() {
            return frames.length / channels();
        }

        @Override
        public OptionalDouble uvPerCount() {
            return OptionalDouble.empty();
        }

        @Override
        public void read(long start, int count, int[] channels, float[] out, int offset) {
            for (int t = 0; t < count; t++) {
                for (int c = 0; c < channels.length; c++) {
                    out[offset + t * channels.length + c] = frames[((int) start + t) * channels() + channels[c]];
                }
            }
        }
    }

    private static ChannelGroup createLinearGroup(float[] frames, int channelCount, double pitchUm, boolean located) {
        List<Contact> contacts = IntStream.range(0, channelCount)
                .mapToObj(c -> new Contact(c, 0, 0, c * pitchUm))
                .toList();
        Probe probe = new Probe(contacts, located);
        return ChannelGroup.of(new ArrayRecording(frames, probe), probe).getFirst();
    }

    /**
     * Simulates five neurons in white noise, displaced by {@code startUm} in the first half and {@code endUm} after it.
     */
    private static PreprocessedTiles simulateTiles(double startUm, double endUm) {
        Random random = new Random(1);
        float[] frames = new float[SAMPLE_COUNT * CHANNEL_COUNT];
        for (int i = 0; i < frames.length; i++) {
            frames[i] = (float) random.nextGaussian();
        }
        double[] depthsUm = {65, 100, 150, 185, 230};
        double[] amplitudes = {14, 35, 20, 50, 26};
        for (int sample = 100; sample < SAMPLE_COUNT - 100; sample += 50 + random.nextInt(100)) {
            int neuron = random.nextInt(depthsUm.length);
            double depthUm = depthsUm[neuron] + (sample < SAMPLE_COUNT / 2 ? startUm : endUm);
            for (int c = 0; c < CHANNEL_COUNT; c++) {
                double distance = (c * PITCH_UM - depthUm) / 25;
                for (int t = -10; t <= 10; t++) {
                    double x = t / 2.0;
                    frames[(sample + t) * CHANNEL_COUNT + c] -=
                            (float) (amplitudes[neuron] * (1 - x * x) * Math.exp(-(x * x + distance * distance) / 2));
                }
            }
        }
        TileOptions options = new Pipeline(Settings.DEFAULT, SorterParameters.DEFAULT).createTileOptions();
        return new PreprocessedTiles(createLinearGroup(frames, CHANNEL_COUNT, PITCH_UM, true), options, RUNNER);
    }

    private static Optional<Drift> estimateMotion(PreprocessedTiles tiles) {
        return ESTIMATOR.estimateMotion(tiles, RUNNER, Progress.NONE).motion();
    }

    private static boolean isApplicable(int channelCount, double pitchUm, boolean located) {
        return ESTIMATOR.isApplicable(createLinearGroup(new float[0], channelCount, pitchUm, located));
    }

    @Test
    void requiresEnoughLocatedContactsAtASmallPitch() {
        assertTrue(isApplicable(12, 20, true));
        assertFalse(isApplicable(12, 20, false), "unknown positions");
        assertFalse(isApplicable(11, 20, true), "too few contacts");
        assertFalse(isApplicable(12, 9, true), "span below 100 µm");
        assertFalse(isApplicable(12, 61, true), "pitch above 60 µm");
    }

    @Test
    void findsNoMotionInStationaryRecording() {
        MotionEstimate estimate = ESTIMATOR.estimateMotion(simulateTiles(0, 0), RUNNER, Progress.NONE);
        assertEquals(Optional.empty(), estimate.motion());
        assertTrue(ESTIMATOR.poolReferencePeaks(estimate).depthsUm().length > 500);
    }

    @Test
    void ignoresMotionBelowTheMinimumRange() {
        assertEquals(Optional.empty(), estimateMotion(simulateTiles(0, 2)));
    }

    @Test
    void detectsStepAndCorrectsItInNewTiles() {
        PreprocessedTiles tiles = simulateTiles(0, 20);
        Drift motion = estimateMotion(tiles).orElseThrow();
        assertEquals(20, motion.computeRangeUm(), 4);
        assertEquals(Optional.empty(), estimateMotion(tiles.withMotion(motion)));
        assertEquals(Optional.empty(), tiles.getMotion());
    }

    @Test
    void estimatesNothingIfDisabled() {
        MotionEstimator disabled =
                new MotionEstimator(false, PeakLocalisationParameters.DEFAULT, MotionParameters.DEFAULT);
        assertEquals(MotionEstimate.NONE, disabled.estimateMotion(simulateTiles(0, 20), RUNNER, Progress.NONE));
    }

    @Test
    void detectsConstantDisplacementFromReferencePeaks() {
        PreprocessedTiles original = simulateTiles(0, 0);
        PeakLocations reference =
                ESTIMATOR.poolReferencePeaks(ESTIMATOR.estimateMotion(original, RUNNER, Progress.NONE));
        assertEquals(Optional.empty(), ESTIMATOR.estimateRelativeMotion(reference, original, RUNNER, Progress.NONE));
        Drift motion = ESTIMATOR
                .estimateRelativeMotion(reference, simulateTiles(20, 20), RUNNER, Progress.NONE)
                .orElseThrow();
        assertEquals(20, motion.summariseMeanDisplacement().getAverage(), 4);
    }
}
