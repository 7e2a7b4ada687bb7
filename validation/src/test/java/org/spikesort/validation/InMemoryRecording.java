package org.spikesort.validation;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.spikesort.io.Probe;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.samples.SampleType;

/** An in-memory recording with one array per channel, for constructing test inputs. */
record InMemoryRecording(float[][] values, double rateHz, Probe probe) implements Recording {
    static InMemoryRecording createUnlocated(double rateHz, float[]... values) {
        return new InMemoryRecording(values, rateHz, Probe.unlocated(values.length));
    }

    static InMemoryRecording of(Recording recording) {
        int count = recording.channels();
        float[][] values = new float[count][(int) recording.samples()];
        float[] frames = new float[count * values[0].length];
        recording.read(0, values[0].length, IntStream.range(0, count).toArray(), frames, 0);
        for (int i = 0; i < frames.length; i++) {
            values[i % count][i / count] = frames[i];
        }
        return new InMemoryRecording(values, recording.rateHz(), recording.probe());
    }

    /** Resolves {@code name} in the public data directory, and skips the test if it does not exist. */
    static Path resolveDataFile(String name) {
        Path file = Path.of(System.getProperty("spikesort.data", "absent"), name);
        assumeTrue(Files.exists(file), "needs the public data");
        return file;
    }

    static InMemoryRecording readRaw(String name, int channels, double rateHz, SampleType type) {
        ReadOptions options =
                new ReadOptions().channelCount(channels).rateHz(rateHz).sampleType(type);
        return of(Recordings.open(resolveDataFile(name), options.anyBand(true)));
    }

    static InMemoryRecording readLocust() {
        return readRaw("recordings/locust_trial_01.raw", 4, 15_000, SampleType.INT16);
    }

    static InMemoryRecording readHenzeSegment() {
        return readRaw("henze/d533101-30to35s-tetrode.dat", 4, 10_000, SampleType.INT16);
    }

    /** Reads a real whole-cell trace at 10 kHz and 0.01 mV per count; {@code kind} is "regular" or "fast". */
    static float[] readWholeCellTrace(String kind) {
        return readRaw("recordings/intracellular_" + kind + ".raw", 1, 10_000, SampleType.INT16).values[0];
    }

    @Override
    public int channels() {
        return values.length;
    }

    @Override
    public long samples() {
        return values[0].length;
    }

    @Override
    public OptionalDouble uvPerCount() {
        return OptionalDouble.empty();
    }

    @Override
    public void read(long start, int count, int[] channels, float[] out, int outOffset) {
        for (int c = 0; c < channels.length; c++) {
            for (int t = 0; t < count; t++) {
                out[outOffset + t * channels.length + c] = values[channels[c]][(int) start + t];
            }
        }
    }
}
