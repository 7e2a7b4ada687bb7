package org.spikesort.filters;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.Runner;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.linear.BandPass;
import org.spikesort.filters.linear.SpatiotemporalFilter;
import org.spikesort.filters.noise.NoiseParameters;

class PreprocessorTest {
    private static final double RATE_HZ = 20000;
    private static final int SAMPLE_COUNT = 40000;
    private static final int WINDOW_LENGTH = 64;

    private static Preprocessor fitPreprocessor(InMemorySource source, int step, boolean whiten, double[] delays) {
        NoiseParameters noise = PreprocessingParameters.DEFAULT.noise();
        int length = noise.getChunkLength(source.getChannelCount());
        long[] chunkStarts = LongStream.range(
                        0, Math.min(noise.maxChunkCount(), source.getSampleCount() / step / length))
                .map(chunk -> chunk * length)
                .toArray();
        return new Preprocessor(
                source,
                new BandPass(RATE_HZ, 250, 7000.0 / step, step),
                new Preprocessor.ChannelLayout(RATE_HZ / step, source.computeNearestChannels(), delays),
                chunkStarts,
                whiten ? Preprocessor.Scaling.WHITENED : Preprocessor.Scaling.UNIT_SD,
                PreprocessingParameters.DEFAULT,
                Runner.threads(1));
    }

    private static Preprocessor fitPreprocessor(InMemorySource source, boolean whiten) {
        return fitPreprocessor(source, 1, whiten, new double[source.getChannelCount()]);
    }

    /** Returns low-pass noise that is correlated between adjacent channels, with a gain that varies by channel. */
    private static InMemorySource generateColouredNoise(int channelCount) {
        float[][] white =
                InMemorySource.generateNoise(1, channelCount + 1, SAMPLE_COUNT).values();
        float[][] values = new float[channelCount][SAMPLE_COUNT];
        for (int c = 0; c < channelCount; c++) {
            for (int t = 1; t < SAMPLE_COUNT; t++) {
                values[c][t] = 0.5f * values[c][t - 1] + (5 + c % 3) * (white[c][t] + 0.5f * white[c + 1][t]);
            }
        }
        return new InMemorySource(values);
    }

    /** Returns unit white noise plus a common signal with the standard deviation {@code commonSd}. */
    private static InMemorySource generateCommonNoise(int channelCount, float commonSd) {
        InMemorySource source = InMemorySource.generateNoise(2, channelCount, SAMPLE_COUNT / 4);
        float[] common = InMemorySource.generateNoise(3, 1, SAMPLE_COUNT / 4).values()[0];
        for (float[] column : source.values()) {
            for (int t = 0; t < column.length; t++) {
                column[t] += commonSd * common[t];
            }
        }
        return source;
    }

    /** Returns Welch's estimate of a cross-spectrum's magnitude, which is 1 for white noise of unit variance. */
    private static double estimateSpectrum(Signal signal, int channel, int other, double hz) {
        Complex[] wave = new Complex[WINDOW_LENGTH];
        Arrays.setAll(
                wave,
                t -> new Complex(0, 2 * Math.PI * hz * t / RATE_HZ)
                        .exp()
                        .multiply(Math.sin(Math.PI * (t + 0.5) / WINDOW_LENGTH) * Math.sqrt(2.0 / WINDOW_LENGTH)));
        Complex sum = Complex.ZERO;
        int windows = signal.length() / WINDOW_LENGTH;
        for (int w = 0; w < windows; w++) {
            Complex a = Complex.ZERO;
            Complex b = Complex.ZERO;
            for (int t = 0; t < WINDOW_LENGTH; t++) {
                a = a.add(wave[t].multiply(signal.values()[signal.indexOf(channel, w * WINDOW_LENGTH + t)]));
                b = b.add(wave[t].multiply(signal.values()[signal.indexOf(other, w * WINDOW_LENGTH + t)]));
            }
            sum = sum.add(a.multiply(b.conjugate()));
        }
        return sum.abs() / windows;
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 12})
    void whitensColouredCorrelatedNoiseInPassBand(int channelCount) {
        InMemorySource source = generateColouredNoise(channelCount);
        Signal scaled = fitPreprocessor(source, false)
                .apply(0, SAMPLE_COUNT, null, false)
                .signal()
                .copy();
        assertTrue(estimateSpectrum(scaled, 1, 1, 1000) > 3 * estimateSpectrum(scaled, 1, 1, 5000));
        assertTrue(estimateSpectrum(scaled, 0, 1, 1000) > 0.3 * estimateSpectrum(scaled, 1, 1, 1000));

        Preprocessor preprocessor = fitPreprocessor(source, true);
        Signal white = preprocessor.apply(0, SAMPLE_COUNT, null, false).signal();
        for (double hz : new double[] {1000, 2000, 3500, 5000}) {
            assertEquals(1, estimateSpectrum(white, 1, 1, hz), 0.25, hz + " Hz");
            assertEquals(0, estimateSpectrum(white, 0, 1, hz), 0.12, hz + " Hz");
        }
        assertTrue(estimateSpectrum(white, 1, 1, 9500) < 0.01, "whitening must not amplify the stop band");
        double squares = 0;
        for (int i = 0; i < channelCount * SAMPLE_COUNT; i++) {
            squares += white.values()[i] * white.values()[i];
        }
        assertEquals(Math.sqrt(squares / channelCount / SAMPLE_COUNT), preprocessor.getOutputNoiseSd(), 0.04);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "4, 2", "19, 1", "40, 2"})
    void overlappingSpansAgreeOutsideMargins(int channelCount, int step) {
        InMemorySource source = generateCommonNoise(channelCount, 1);
        double[] delays = new double[channelCount];
        for (int c = 0; c < channelCount; c++) {
            delays[c] = c % 4 / 4.0;
            source.addSpike(c, 2000 * step + 10 * c, 20);
        }
        Preprocessor preprocessor = fitPreprocessor(source, step, true, delays);
        Signal early = preprocessor.apply(-128, 2500, null, false).signal().copy();
        Signal late = preprocessor.apply(1901, 3333, null, false).signal();
        int margin = preprocessor.getMarginSampleCount();
        assertTrue(margin > 0 && margin <= RATE_HZ / step / 1000, "margin of " + margin + " samples");
        for (int c = 0; c < channelCount; c++) {
            assertArrayEquals(
                    Arrays.copyOfRange(
                            early.values(), early.indexOf(c, 2029 + margin), early.indexOf(c, 2500 - margin)),
                    Arrays.copyOfRange(late.values(), late.indexOf(c, margin), late.indexOf(c, 471 - margin)),
                    0.002f);
        }
    }

    @Test
    void commonReferenceRemovesCommonNoiseAndPreservesSpike() {
        InMemorySource noisy = generateCommonNoise(48, 5);
        InMemorySource clean = generateCommonNoise(48, 0);
        for (int c = 20; c < 26; c++) {
            noisy.addSpike(c, 5000, 60);
            clean.addSpike(c, 5000, 60);
        }
        Preprocessor preprocessor = fitPreprocessor(noisy, false);
        assertTrue(preprocessor.usesCommonReference());
        Signal referenced = preprocessor.apply(4000, 2000, null, false).signal().copy();
        Signal ideal =
                fitPreprocessor(clean, false).apply(4000, 2000, null, false).signal();
        double squares = 0;
        for (int t = 0; t < 2000; t++) {
            squares += Math.pow(referenced.values()[t] - ideal.values()[t], 2);
        }
        assertEquals(0, Math.sqrt(squares / 2000), 0.3, "residual of common noise with a standard deviation of 5");
        // A plain mean would subtract an eighth of the spike from every channel.
        int trough = ideal.indexOf(22, 1000);
        assertEquals(1, referenced.values()[trough] / ideal.values()[trough], 0.08);
        assertEquals(ideal.values()[1000], referenced.values()[1000], -0.06 * ideal.values()[trough]);
    }

    @Test
    void skipsCommonReferenceForTetrodeOrUncorrelatedNoise() {
        assertFalse(fitPreprocessor(generateCommonNoise(4, 5), true).usesCommonReference());
        assertFalse(fitPreprocessor(generateCommonNoise(48, 0), false).usesCommonReference());
    }

    @Test
    void compensatesSamplingDelays() {
        double[] delays = {0, 0.25, 0.5, 0.9};
        float[][] values = new float[delays.length][200];
        for (int i = 0; i < delays.length * 200; i++) {
            values[i / 200][i % 200] = (float) Math.sin(0.8 * (i % 200 + delays[i / 200]));
        }
        Signal out = Signal.zeros(delays.length, 200, 0);
        SpatiotemporalFilter.createAlignmentFilter(delays)
                .orElseThrow()
                .apply(new InMemorySource(values).toSignal(0), out);
        for (int c = 0; c < delays.length; c++) {
            for (int t = 10; t < 190; t++) {
                assertEquals(Math.sin(0.8 * t), out.values()[out.indexOf(c, t)], 0.02);
            }
        }
    }

    @Test
    void reportsNonFiniteAndFlatRunsAsGaps() {
        InMemorySource source = generateCommonNoise(4, 0);
        Arrays.fill(source.values()[2], 3000, 3010, Float.NaN);
        source.values()[0][3010] = Float.POSITIVE_INFINITY;
        for (float[] column : source.values()) {
            Arrays.fill(column, 6000, 8000, 0);
        }
        Preprocessor.PreprocessedSpan span = fitPreprocessor(source, true).apply(0, 10000, null, false);
        List<long[]> gaps =
                span.gaps().stream().sorted((a, b) -> Long.compare(a[0], b[0])).toList();
        assertEquals(2, gaps.size());
        assertArrayEquals(new long[] {3000, 3011}, gaps.get(0));
        assertEquals(6064, (double) gaps.get(1)[0], 64);
        assertEquals(7936, (double) gaps.get(1)[1], 64);
        for (int i = 0; i < 4 * 10000; i++) {
            assertTrue(Math.abs(span.signal().values()[i]) < 6);
        }
    }

    @Test
    void doesNotRingWhenSpanStartsInGapOfOffsetChannel() {
        InMemorySource source = generateCommonNoise(4, 0);
        for (int t = 0; t < source.getSampleCount(); t++) {
            source.values()[1][t] += t >= 3000 && t < 5000 ? Float.NaN : 3000;
        }
        Signal signal =
                fitPreprocessor(source, true).apply(4000, 2000, null, false).signal();
        for (int t = 1040; t < 2000; t++) {
            assertEquals(0, signal.values()[signal.indexOf(1, t)], 5, "sample " + t);
        }
    }
}
