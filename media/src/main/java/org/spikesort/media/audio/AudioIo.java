package org.spikesort.media.audio;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.wav.WavReader;

/** Reads and writes {@code .wav} files. */
public final class AudioIo {
    /** The limit summed over all channels: 17 minutes of stereo at 48 kHz. */
    private static final int MAX_SAMPLES = 100_000_000;

    private static final int MIN_RATE_HZ = 2000;
    private static final int MAX_RATE_HZ = 384_000;
    private static final float MAX_MAGNITUDE = 1e10f;

    private AudioIo() {}

    /** Returns {@code paths} with each directory replaced by the WAV files below it. */
    public static List<Path> listFiles(List<Path> paths) {
        return FileNames.expandDirectories(paths, "wav");
    }

    /** Rejects an output {@code file} whose extension is not {@code .wav}. */
    public static void requireWavExtension(Path file) {
        if (!FileNames.getExtension(file).equals("wav")) {
            throw new BadInputException("Sounds are written as WAV, so " + file + " must end in .wav.");
        }
    }

    /** Reads all of {@code file}, scaled to a full scale of 1. */
    public static AudioClip read(Path file) {
        Recording recording = WavReader.open(file);
        if (recording.samples() == 0 || recording.samples() * recording.channels() > MAX_SAMPLES) {
            throw new BadInputException(file + " has " + recording.samples() * recording.channels()
                    + " samples, but 1 to 100 million are possible. Cut a long sound into parts.");
        } else if (!isSupportedRate(recording.rateHz())) {
            throw new BadInputException(file + " has a rate of " + (long) recording.rateHz() + " Hz, but " + MIN_RATE_HZ
                    + " to " + MAX_RATE_HZ + " are possible. Resample it.");
        }
        SampleType type = recording.encoding().type();
        float[][] channels = new float[recording.channels()][(int) recording.samples()];
        for (int c = 0; c < channels.length; c++) {
            float[] samples = channels[c];
            recording.read(0, samples.length, new int[] {c}, samples, 0);
            if (!IntStream.range(0, samples.length).allMatch(i -> Math.abs(samples[i]) < MAX_MAGNITUDE)) {
                throw BadInputException.broken(file, "a sample is NaN, or far beyond full scale");
            }
            channels[c] = AudioClip.scaleSamples(samples, 1 / getFullScale(type));
        }
        return new AudioClip(channels, (int) recording.rateHz(), type);
    }

    /** Returns whether the sampling rate {@code hz} is within the supported range. */
    public static boolean isSupportedRate(double hz) {
        return hz >= MIN_RATE_HZ && hz <= MAX_RATE_HZ;
    }

    /** Returns a WAV writer for {@code clip}. Integer samples are clipped to full scale; 64 bits are written as 32. */
    public static AtomicOutput.ContentWriter createContent(AudioClip clip) {
        return path -> {
            int bytesPerSample = Math.min(Float.BYTES, clip.type().bytes());
            int channelCount = clip.channels().length;
            byte[] bytes = new byte[clip.getSampleCount() * channelCount * bytesPerSample];
            double fullScale = Math.scalb(1.0, 8 * bytesPerSample - 1);
            for (int i = 0; i < bytes.length / bytesPerSample; i++) {
                float sample = clip.channels()[i % channelCount][i / channelCount];
                int bits = isFloat(clip.type())
                        ? Float.floatToIntBits(sample)
                        : (int) Math.clamp(Math.rint(sample * fullScale), -fullScale, fullScale - 1);
                for (int b = 0; b < bytesPerSample; b++) {
                    bytes[i * bytesPerSample + b] = (byte) (bits >> (8 * b));
                }
            }
            AudioFormat.Encoding encoding =
                    isFloat(clip.type()) ? AudioFormat.Encoding.PCM_FLOAT : AudioFormat.Encoding.PCM_SIGNED;
            AudioFormat format = new AudioFormat(
                    encoding,
                    clip.rateHz(),
                    8 * bytesPerSample,
                    channelCount,
                    channelCount * bytesPerSample,
                    clip.rateHz(),
                    false);
            AudioSystem.write(
                    new AudioInputStream(new ByteArrayInputStream(bytes), format, clip.getSampleCount()),
                    AudioFileFormat.Type.WAVE,
                    path.toFile());
        };
    }

    private static double getFullScale(SampleType type) {
        return isFloat(type) ? 1 : Math.scalb(1.0, 8 * type.bytes() - 1);
    }

    private static boolean isFloat(SampleType type) {
        return type == SampleType.FLOAT32 || type == SampleType.FLOAT64;
    }
}
