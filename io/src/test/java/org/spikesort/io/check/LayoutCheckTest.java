package org.spikesort.io.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.spikesort.io.Fixtures.assertRejected;
import static org.spikesort.io.Fixtures.createRawOptions;

import java.io.IOException;
import java.nio.file.Files;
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
import org.spikesort.io.Fixtures;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recordings;
import org.spikesort.io.samples.SampleType;

class LayoutCheckTest {
    @TempDir
    Path directory;

    private Path writeSamples(double[] values, SampleType type) throws IOException {
        return Files.write(directory.resolve("a.dat"), Fixtures.encode(values, type));
    }

    @ParameterizedTest
    @CsvSource({"1,2", "1,4", "4,1", "4,2", "4,3", "4,5", "4,8", "32,16", "32,35", "35,32", "64,128", "385,384"})
    void rejectsWrongChannelCountAndSuggestsCorrectOne(int channels, int stated) throws IOException {
        Path file = writeSamples(Fixtures.generateSignal(channels, 300_000 / channels, stated), SampleType.INT16);
        assertRejected("--n-channels " + channels + ",", () -> Recordings.open(file, createRawOptions(stated)));
        assertEquals(
                stated,
                Recordings.open(file, createRawOptions(stated).force(true)).channels());
    }

    /** The noise is strongly correlated between adjacent channels, and weakly between consecutive samples. */
    @ParameterizedTest
    @CsvSource({"32,1", "32,2", "64,1", "64,2", "384,1", "384,2", "385,1", "385,2", "384,4"})
    void detectsChannelCountOfDenseHighPassedProbe(int channels, int stated) throws IOException {
        Random random = new Random(channels);
        double[] values = new double[300_000 / channels * channels];
        double correlatedNoise = 0;
        for (int i = 0; i < values.length; i++) {
            correlatedNoise =
                    i % channels == 0 ? 20 * random.nextGaussian() : 0.97 * correlatedNoise + 5 * random.nextGaussian();
            values[i] = (i < channels ? 0 : 0.3 * values[i - channels]) + correlatedNoise + 4 * random.nextGaussian();
        }
        Path file = writeSamples(values, SampleType.INT16);
        assertRejected("--n-channels " + channels + ",", () -> Recordings.open(file, createRawOptions(stated)));
        assertEquals(channels, Recordings.open(file, createRawOptions(channels)).channels());
    }

    /** The interference ranges from a pure tone to a waveform with all harmonics. */
    @ParameterizedTest
    @CsvSource({"1,333.33", "1,400", "1,20.4", "2,100.1", "2,41"})
    void ignoresPeriodicInterferenceInFrameDetection(int channels, double period) {
        for (int harmonics : new int[] {1, 5, (int) (period / 2)}) {
            double[] values = Fixtures.generateSignal(channels, 40_000, harmonics);
            for (int k = 1; k <= harmonics; k++) {
                for (int i = 0; i < values.length; i++) {
                    int t = i / channels;
                    values[i] += 60 / Math.sqrt(harmonics) * Math.sin(2 * Math.PI * k * t / period + k * k);
                }
            }
            float[] chunk = new float[1 << 15];
            for (int i = 0; i < chunk.length; i++) {
                chunk[i] = (float) values[i];
            }
            assertEquals(channels, FramePeriodDetector.detectFrameLength(channels, chunk, 520));
        }
    }

    /** At 20 kHz, the periods correspond to 10, 6.7, 5, 3 and 2.7 kHz. */
    @ParameterizedTest
    @CsvSource({"1,4", "4,2", "4,3", "4,4", "4,6.6666667", "4,7.31", "32,4"})
    void validatesChannelCountDespiteStrongInterference(int channels, double period) throws IOException {
        double[] values = Fixtures.generateSignal(channels, 100_000 / channels, 5);
        for (int i = 0; i < values.length; i++) {
            int t = i / channels;
            double phase = 2 * Math.PI * t / period + 1;
            values[i] += 200 * Math.sin(phase) + 80 * Math.sin(3 * phase);
        }
        Path file = writeSamples(values, SampleType.INT16);
        assertEquals(channels, Recordings.open(file, createRawOptions(channels)).channels());
        assertRejected("--n-channels", () -> Recordings.open(file, createRawOptions(channels + 1)));
    }

    @Test
    void distinguishesToneFromChannelOffsetsInWhiteNoise() throws IOException {
        double[] noise = new Random(6).doubles(100_000, -30, 30).toArray();
        double[] values = new double[noise.length];
        Arrays.setAll(values, i -> noise[i] + 100 * Math.sin(2 * Math.PI * Math.floorDiv(i, 4) / 5));
        assertEquals(
                4,
                Recordings.open(writeSamples(values, SampleType.INT16), createRawOptions(4))
                        .channels());
        Arrays.setAll(values, i -> noise[i] + 40 * (i % 8));
        Path file = writeSamples(values, SampleType.INT16);
        for (int stated : new int[] {1, 2, 4, 7}) {
            assertRejected("--n-channels 8,", () -> Recordings.open(file, createRawOptions(stated)));
        }
    }

    @Test
    void rejectsWrongSampleTypeAndSuggestsCorrectOne() throws IOException {
        List<SampleType> types =
                List.of(SampleType.INT16, SampleType.UINT16, SampleType.INT32, SampleType.FLOAT32, SampleType.FLOAT64);
        for (SampleType type : types) {
            Path file = writeSamples(Fixtures.generateSignal(4, 20_000, 1), type);
            for (SampleType stated : types) {
                if (stated != type) {
                    assertRejected(
                            "--dtype " + type + ".",
                            () -> Recordings.open(file, createRawOptions(4).sampleType(stated)));
                }
            }
        }
    }

    /**
     * Covers offsets, line noise, interference, clipping, dead and bridged channels, in every type and at many scales.
     */
    @Test
    void acceptsEveryCorrectLayout() throws IOException {
        Random random = new Random(2);
        for (int trial = 0; trial < 300; trial++) {
            int channels = 1 + random.nextInt(trial % 5 == 0 ? 70 : 8);
            SampleType type = List.of(SampleType.values()).get(random.nextInt(SampleType.values().length));
            double maxValue =
                    type.toString().startsWith("f") ? 1e6 : Math.pow(2, Math.min(31, 8 * type.bytes() - 1)) - 1;
            double scale = type.toString().startsWith("f")
                    ? Math.pow(10, -random.nextInt(8))
                    : Math.min(maxValue / 200, Math.pow(4, random.nextInt(9)) / 8);
            double[] values = Fixtures.generateSignal(channels, 40_000 / channels, trial);
            double[] offsets = random.doubles(channels, -1, 1).toArray();
            double commonOffset = random.nextInt(3) == 0 ? 2048 : 0;
            double offsetScale = random.nextInt(3) * 100;
            double lineNoiseAmplitude = random.nextInt(3) * 300;
            double interferenceAmplitude = random.nextInt(3) * 30;
            int fault = channels > 1 ? random.nextInt(4) : 0;
            for (int i = 0; i < values.length; i++) {
                int t = i / channels;
                int c = i % channels;
                double value = values[i]
                        + offsetScale * offsets[c]
                        + lineNoiseAmplitude * Math.sin(t * Math.PI / 200)
                        + interferenceAmplitude * Math.sin(t * Math.PI / 10);
                value = type.bytes() == 1
                        ? scale * values[i]
                        : scale * value + (maxValue > 1e6 ? 0 : commonOffset * Math.min(1, scale));
                values[i] = c == 1 && fault > 0
                        ? new double[] {0, maxValue, values[i - 1]}[fault - 1]
                        : Math.max(-maxValue, Math.min(maxValue, value));
            }
            Path file = writeSamples(values, type);
            ReadOptions options = createRawOptions(channels).sampleType(type).force(true);
            assertEquals(
                    List.of(),
                    Recordings.open(file, options).origin().notes(),
                    trial + ": " + channels + " of " + type + " at " + scale + ", fault " + fault);
        }
    }

    @Test
    void acceptsZerosWhiteNoiseAndRamps() throws IOException {
        Random random = new Random(3);
        for (IntToDoubleFunction value :
                List.<IntToDoubleFunction>of(i -> 0, i -> 20 * random.nextGaussian(), i -> i % 1000)) {
            Path file =
                    writeSamples(IntStream.range(0, 160_000).mapToDouble(value).toArray(), SampleType.INT16);
            assertEquals(40_000, Recordings.open(file, createRawOptions(4)).samples());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "recordings/locust_trial_01.raw,4",
        "henze/d533101-30to35s-tetrode.dat,4",
        "formats/intan/sample_ofps/amplifier.dat,128"
    })
    void acceptsRealRecordingsOnlyWithCorrectLayout(String name, int channels) throws IOException {
        Path file = Files.createSymbolicLink(
                directory.resolve("real.dat"), Fixtures.getDataPath(name).toAbsolutePath());
        assertEquals(channels, Recordings.open(file, createRawOptions(channels)).channels());
        for (int stated : new int[] {1, channels / 2, channels - 1, channels + 1, 2 * channels}) {
            assertRejected("--n-channels " + channels + ",", () -> Recordings.open(file, createRawOptions(stated)));
        }
        assertRejected(
                "--dtype int16",
                () -> Recordings.open(file, createRawOptions(channels).sampleType(SampleType.FLOAT32)));
    }

    @ParameterizedTest
    @EnumSource(names = {"INT16", "FLOAT32"})
    void rejectsFieldPotentialRecording(SampleType type) throws IOException {
        double[] values = Fixtures.generateSignal(4, 40_000, 4);
        for (int pole = 0; pole < 4; pole++) {
            for (int i = 4; i < values.length; i++) {
                values[i] = 0.92 * values[i - 4] + 0.16 * values[i];
            }
        }
        Path file = writeSamples(values, type);
        assertRejected(
                "field-potential",
                () -> Recordings.open(file, createRawOptions(4).sampleType(type)));
        assertEquals(
                4,
                Recordings.open(file, createRawOptions(4).sampleType(type).anyBand(true))
                        .channels());
        assertRejected(
                "only 1250 Hz",
                () -> Recordings.open(file, createRawOptions(4).sampleType(type).rateHz(1250.0)));
    }
}
