package org.spikesort.media.audio;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.samples.SampleType;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;

class AudioTest {
    private static final int RATE_HZ = 8000;

    private final Random random = new Random(4);

    /** The JDK writes the file and WavReader reads it, so the two implementations check each other. */
    @ParameterizedTest
    @EnumSource(names = {"UINT8", "INT16", "INT24", "INT32", "FLOAT32"})
    void roundTripPreservesChannelsRateAndType(SampleType type, @TempDir Path directory) throws IOException {
        Path file = directory.resolve("sound.wav");
        float[] left = {-1, -0.5f, 0, 0.25f, 0.75f};
        AudioIo.createContent(new AudioClip(new float[][] {left, {0.5f, 3, -3, 0, 0}}, 22_050, type))
                .writeTo(file);
        AudioClip read = AudioIo.read(file);
        float limit = type == SampleType.FLOAT32 ? 3 : 1;
        assertArrayEquals(left, read.channels()[0]);
        assertArrayEquals(new float[] {0.5f, limit, -limit, 0, 0}, read.channels()[1], 0.01f);
        assertEquals(22_050, read.rateHz());
        assertEquals(type, read.type());
    }

    @ParameterizedTest
    @CsvSource({"44100,8000,1000,1", "8000,11025,3000,1", "16000,8000,5000,0"})
    void resamplingKeepsTonesBelowNyquistOnly(int from, int to, double hz, double gain) {
        float[] converted = AudioClip.createMono(generateTone(hz, from, from / 4), from)
                .resampleTo(to)
                .channels()[0];
        float[] expected = AudioClip.scaleSamples(generateTone(hz, to, to / 4), gain);
        assertArrayEquals(Arrays.copyOfRange(expected, 50, 1900), Arrays.copyOfRange(converted, 50, 1900), 0.005f);
    }

    @Test
    void cochleagramMatchesGammatoneResponseToTone() {
        assertEquals(100, Cochleagram.computeCentreHz(0, RATE_HZ), 1e-6);
        assertEquals(3600, Cochleagram.computeCentreHz(Cochleagram.BAND_COUNT - 1, RATE_HZ), 1e-6);
        double hz = Cochleagram.computeCentreHz(18, RATE_HZ);
        float[] frames = Cochleagram.computeFrames(
                AudioClip.scaleSamples(generateTone(hz, RATE_HZ, RATE_HZ), Math.sqrt(2)), RATE_HZ);
        assertEquals(100 * Cochleagram.BAND_COUNT, frames.length);
        for (int band = 0; band < Cochleagram.BAND_COUNT; band++) {
            double centre = Cochleagram.computeCentreHz(band, RATE_HZ);
            double power = Math.pow(1 + Math.pow((hz - centre) / (1.019 * (24.7 + 0.107939 * centre)), 2), -4);
            assertEquals(10 * Math.log10(1 + 100 * power), frames[50 * Cochleagram.BAND_COUNT + band], 0.1);
        }
    }

    @Test
    void reverseCorrelationFindsExcitationAndInhibition() {
        float[][] stimuli = new float[5000][];
        Arrays.setAll(stimuli, n -> generateSamples(6, i -> 3 + random.nextGaussian()));
        float[][] responses = Arrays.stream(stimuli)
                .map(s -> new float[] {7 + 2 * s[1] - s[4], s[0]})
                .toArray(float[][]::new);
        float[][] fields = ReceptiveFields.estimateFields(stimuli, responses);
        assertArrayEquals(new float[] {0, 1, 0, 0, -0.5f, 0}, fields[0], 0.03f);
        assertArrayEquals(new float[] {0.5f, 0, 0, 0, 0, 0}, fields[1], 0.03f);
    }

    @Test
    void windowsCoverSignalOfAnyLength() {
        DscParameters spikes = DscParameters.withSharedPrior(
                DictionaryShape.dsc(4, 4),
                new float[] {-1, 1},
                generateSamples(16, i -> i % 5 == 0 ? 1 : 0),
                new double[] {0.3, 0.3},
                0.05);
        for (int length : new int[] {1, 4, 5, 1234}) {
            float[] signal = generateSamples(length, i -> random.nextInt(3) - 1);
            float[] reconstruction = new AudioWindows(signal, 4, 3)
                    .encode(spikes, new Truncation(4, 4, 1), (code, window) -> {}, Runner.threads(2), Progress.NONE);
            assertArrayEquals(signal, reconstruction, 1e-4f);
        }
        List<AudioWindows> signals =
                List.of(new AudioWindows(new float[] {1, 2, 3}, 1, 1), new AudioWindows(new float[] {4, 5, 6}, 1, 1));
        assertArrayEquals(new float[][] {{1}, {3}, {5}}, AudioWindows.sampleWindows(signals, 3));
    }

    @Test
    void stftWithUnitGainIsIdentity() {
        float[] signal = generateSamples(1001, i -> random.nextGaussian());
        assertArrayEquals(signal, new Stft(RATE_HZ).applyGains(signal, (gains, start) -> Arrays.fill(gains, 1)), 1e-5f);
    }

    @Test
    void estimatesNoiseInPausesExcludingDigitalSilence() {
        float[] white = generateSamples(5 * RATE_HZ, i -> random.nextGaussian());
        float[] noise = generateSamples(white.length, i -> i < RATE_HZ ? 0 : 0.01 * (white[i] + 0.7 * white[i - 1]));
        NoiseSpectrum spectrum = NoiseSpectrum.estimateSpectrum(
                generateSamples(white.length, i -> noise[i] + (i > 3 * RATE_HZ ? Math.sin(i) : 0)), RATE_HZ);
        assertEquals(1, spectrum.computeSigma() / (0.01 * Math.hypot(1, 0.7)), 0.1);
        float[] whitened = Arrays.copyOfRange(spectrum.whitenSamples(noise), RATE_HZ, noise.length);
        assertEquals(1, AudioClip.computeRms(whitened), 0.15);
        double correlation = IntStream.range(1, whitened.length)
                .mapToDouble(i -> whitened[i] * whitened[i - 1])
                .average()
                .orElseThrow();
        assertTrue(Math.abs(correlation) < 0.05, "correlation " + correlation);
    }

    @Test
    void treatsToneAsNoiseOnlyIfSignalHasPauses() {
        float[] hum = generateSamples(3 * RATE_HZ, i -> 0.1 * Math.sin(0.3 * i) + 0.01 * random.nextGaussian());
        assertEquals(0.01, NoiseSpectrum.estimateSpectrum(hum, RATE_HZ).computeSigma(), 0.002);
        float[] mixture = generateSamples(hum.length, i -> hum[i] + (i > RATE_HZ ? Math.sin(i) : 0));
        assertEquals(0.07, NoiseSpectrum.estimateSpectrum(mixture, RATE_HZ).computeSigma(), 0.005);
    }

    private static float[] generateTone(double hz, int rateHz, int length) {
        return generateSamples(length, i -> Math.sin(2 * Math.PI * hz * i / rateHz));
    }

    private static float[] generateSamples(int length, IntToDoubleFunction value) {
        float[] samples = new float[length];
        IntStream.range(0, length).forEach(i -> samples[i] = (float) value.applyAsDouble(i));
        return samples;
    }
}
