package org.spikesort.cli.models;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.cli.Shell;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.text.Json;
import org.spikesort.media.audio.AudioClip;
import org.spikesort.media.audio.AudioIo;
import org.spikesort.media.audio.Cochleagram;

/** Tests the {@code audio} commands on tone bursts of 410 Hz and 1530 Hz. */
class AudioCommandTest {
    private static final int RATE_HZ = 8000;
    private static final float[] TONE_BURSTS = new float[2 * RATE_HZ];

    @TempDir
    static Path directory;

    private static Shell shell;

    @BeforeAll
    static void trainModels() throws IOException {
        shell = new Shell(directory);
        Random random = new Random(1);
        float[] noisy = new float[TONE_BURSTS.length];
        for (int i = 0; i < TONE_BURSTS.length; i++) {
            double envelope = Math.max(0, Math.sin(2 * Math.PI * i / 2000));
            TONE_BURSTS[i] =
                    (float) (0.3 * envelope * Math.sin(2 * Math.PI * (i / 2000 % 2 == 0 ? 410 : 1530) * i / RATE_HZ));
            noisy[i] = TONE_BURSTS[i] + (float) (0.05 * random.nextGaussian());
        }
        writeWav("sounds/beeps.wav", AudioClip.createMono(TONE_BURSTS, RATE_HZ));
        writeWav(
                "sounds/more/FAST.WAV",
                AudioClip.createMono(TONE_BURSTS, RATE_HZ).resampleTo(11_025));
        writeWav("noisy.wav", new AudioClip(new float[][] {noisy, new float[noisy.length]}, RATE_HZ, SampleType.INT24));
        writeWav("silent.wav", AudioClip.createMono(new float[RATE_HZ], RATE_HZ));
        writeWav("short.wav", AudioClip.createMono(new float[] {0.1f, 0.2f}, RATE_HZ));
        writeWav("nan.wav", new AudioClip(new float[][] {{0, Float.NaN}}, RATE_HZ, SampleType.FLOAT32));
        Files.writeString(directory.resolve("text.wav"), "This is no sound at all.");
        shell.run("audio learn @sounds --window 20 --elements 16 --iterations 18 --out @dsc");
        shell.run("audio learn @sounds --type idsc --window 20 --elements 4 --iterations 18 --out @idsc");
        shell.run("audio learn @sounds --type mca --window 2 --elements 8 --iterations 18 --out @mca");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dsc", "idsc"})
    void encodeReconstructsAudioAtModelRate(String type) throws IOException {
        shell.run("audio encode @" + type + " @sounds/more/FAST.WAV --out @code-" + type);
        AudioClip reconstruction = AudioIo.read(directory.resolve("code-" + type + "/rebuilt.wav"));
        assertEquals(RATE_HZ, reconstruction.rateHz());
        double snr = AudioClip.computeSnrDb(TONE_BURSTS, reconstruction.channels()[0]);
        assertTrue(snr > 12, "SNR " + snr);
        assertTrue(Files.readAllLines(directory.resolve("code-" + type + "/code.csv"))
                        .size()
                > 500);
    }

    @Test
    void receptiveFieldsAreTunedToToneFrequencies() throws IOException {
        float[][] fields = MatrixReader.read(directory.resolve("mca/fields.npy"));
        for (double hz : new double[] {410, 1530}) {
            assertTrue(IntStream.range(0, fields.length)
                    .map(h -> IntStream.range(0, fields[h].length)
                            .reduce(0, (a, b) -> fields[h][b] > fields[h][a] ? b : a))
                    .anyMatch(best ->
                            Math.abs(Cochleagram.computeCentreHz(best % Cochleagram.BAND_COUNT, RATE_HZ) / hz - 1)
                                    < 0.1));
        }
        shell.run("audio encode @mca @sounds/beeps.wav --out @parts");
        assertTrue(
                Json.read(directory.resolve("parts/result.json")).get("snr_db").asNumber() > 12);
        assertEquals(200, MatrixReader.read(directory.resolve("parts/rebuilt.npy")).length);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --sigma 0.05 --model @idsc"})
    void denoisingGainsTenDecibelsAndKeepsTheFormat(String flags) {
        shell.run("audio denoise @noisy.wav @cleaned.wav --overwrite" + flags);
        AudioClip cleaned = AudioIo.read(directory.resolve("cleaned.wav"));
        double gain = AudioClip.computeSnrDb(TONE_BURSTS, cleaned.channels()[0])
                - AudioClip.computeSnrDb(
                        TONE_BURSTS,
                        AudioIo.read(directory.resolve("noisy.wav")).channels()[0]);
        assertTrue(gain > 10, "gain " + gain);
        assertArrayEquals(new float[TONE_BURSTS.length], cleaned.channels()[1]);
        assertEquals(SampleType.INT24, cleaned.type());
    }

    @Test
    void denoisingPreservesNoiseFreeAudio() {
        shell.run("audio denoise @sounds/beeps.wav @same.wav");
        double snr = AudioClip.computeSnrDb(
                TONE_BURSTS, AudioIo.read(directory.resolve("same.wav")).channels()[0]);
        assertTrue(snr > 30, "SNR " + snr);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "audio learn @text.wav --out @bad|does not begin as",
                "audio learn @missing.wav --out @bad|does not exist",
                "audio learn @nan.wav --out @bad|NaN",
                "audio learn @silent.wav --out @bad|silent",
                "audio learn @short.wav --out @bad|only 1 windows",
                "audio learn @mca --out @bad|no file of the type wav",
                "audio learn @sounds --type idsc --window 200 --elements 50 --out @bad|atoms",
                "audio learn @sounds --type nmf --out @bad|dsc, idsc, mca",
                "audio encode @dsc @silent.wav --out @bad|silent",
                "audio encode @noisy.wav @noisy.wav --out @bad|not a model",
                "audio encode @dsc @noisy.wav --out @dsc --overwrite|holds a fit",
                "audio denoise @short.wav @bad.wav|too short",
                "audio denoise @noisy.wav @bad.mp3|.wav",
                "audio denoise @noisy.wav @bad.wav --sigma 300|Full scale is 1",
                "audio denoise @noisy.wav @bad.wav --model @mca|cochleagrams",
                "audio denoise @noisy.wav @noisy.wav --overwrite|would replace the input",
                "experiment dsc-speech --out @bad|TIMIT"
            })
    void rejectsBadInputWithCause(String line, String cause) {
        shell.assertRejected(line, cause);
        assertFalse(Files.exists(directory.resolve("bad")) || Files.exists(directory.resolve("bad.wav")));
    }

    private static void writeWav(String name, AudioClip sound) {
        AtomicOutput.write(directory.resolve(name), AudioIo.createContent(sound));
    }
}
