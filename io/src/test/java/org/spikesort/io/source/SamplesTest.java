package org.spikesort.io.source;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.Fixtures;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.Segment;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;

class SamplesTest {
    @TempDir
    Path directory;

    /** Compares random spans of random channels with the values that were written. */
    @ParameterizedTest
    @EnumSource(SampleType.class)
    void readsStoredValuesInEveryLayout(SampleType type) throws IOException {
        Random random = new Random(type.bytes());
        double[] stored = random.ints(400_000, -100, 100).asDoubleStream().toArray();
        Path file = Files.write(directory.resolve("a"), Fixtures.encode(stored, type));
        Encoding encoding = Encoding.of(type);
        int sampleBytes = type.bytes();
        for (int trial = 0; trial < 12; trial++) {
            int channels = 1 + random.nextInt(40);
            int length = stored.length / channels / 2;
            int block = 60;
            int blockValues = block * channels + 7;
            assertRandomSpanMatches(
                    FileSamples.ofInterleaved(file, encoding, channels, length, 3L * sampleBytes),
                    random,
                    (t, c) -> stored[3 + t * channels + c]);
            assertRandomSpanMatches(
                    FileSamples.ofBlocks(file, encoding, channels, length, 0, block, (long) blockValues * sampleBytes),
                    random,
                    (t, c) -> stored[t / block * blockValues + c * block + t % block]);
            List<Samples> channelSources = IntStream.range(0, channels)
                    .<Samples>mapToObj(
                            c -> FileSamples.ofInterleaved(file, encoding, 1, length, (long) c * length * sampleBytes))
                    .toList();
            Samples stacked = new ChannelStackedSamples(channelSources, length);
            assertRandomSpanMatches(stacked, random, (t, c) -> stored[c * length + t]);
            assertRandomSpanMatches(
                    ConcatenatedSamples.of(
                            channels,
                            List.of(
                                    new ConcatenatedSamples.Slice(stacked, 50, length - 50),
                                    new ConcatenatedSamples.Slice(stacked, 9, 0),
                                    ConcatenatedSamples.Slice.of(stacked))),
                    random,
                    (t, c) -> stored[c * length + (t + 50) % length]);
        }
    }

    /** Long spans are memory-mapped in several parts, whereas short ones are copied. */
    @ParameterizedTest
    @EnumSource(names = {"INT16", "UINT16", "INT24", "FLOAT32"})
    void readsLongSpansAndRejectsTruncatedFile(SampleType type) throws IOException {
        Random random = new Random(type.bytes());
        double[] stored = random.ints(3_300_000, -100, 100).asDoubleStream().toArray();
        Path file = Files.write(directory.resolve("a"), Fixtures.encode(stored, type));
        Samples samples = FileSamples.ofInterleaved(file, Encoding.of(type), 33, 99_999, 33L * type.bytes());
        for (int trial = 0; trial < 10; trial++) {
            assertRandomSpanMatches(samples, random, (t, c) -> stored[33 + t * 33 + c]);
        }
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        int oddFrameBytes = 34 * type.bytes() + 1;
        for (int trial = 0; trial < 10; trial++) {
            assertRandomSpanMatches(
                    FileSamples.ofFrames(file, Encoding.of(type), 33, 90_000, 1, oddFrameBytes),
                    random,
                    (t, c) -> type.get(bytes, 1 + t * oddFrameBytes + c * type.bytes()) - type.middle());
        }
        Files.write(file, new byte[100_000]);
        Fixtures.assertRejected("ends before", () -> samples.read(0, 50_000, new int[1], new float[50_000], 0, 1));
    }

    private static void assertRandomSpanMatches(
            Samples samples, Random random, java.util.function.ToDoubleBiFunction<Integer, Integer> expected) {
        int first = random.nextInt(samples.channels());
        int[] channels = switch (random.nextInt(3)) {
            case 0 -> IntStream.range(0, samples.channels()).toArray();
            case 1 -> IntStream.range(first, samples.channels()).toArray();
            default -> random.ints(3, 0, samples.channels()).toArray();
        };
        int start = random.nextInt((int) samples.length());
        int count = 1 + random.nextInt((int) samples.length() - start);
        float[] expectedValues = new float[5 + count * channels.length];
        for (int i = 0; i < count * channels.length; i++) {
            expectedValues[5 + i] =
                    (float) expected.applyAsDouble(start + i / channels.length, channels[i % channels.length]);
        }
        float[] actualValues = new float[expectedValues.length];
        samples.read(start, count, channels, actualValues, 5, channels.length);
        assertArrayEquals(expectedValues, actualValues);
    }

    @Test
    void findsEveryGapDespiteJitter() {
        Random random = new Random(1);
        for (int trial = 0; trial < 20; trial++) {
            double[] clock = new double[50_000];
            List<Long> starts = new ArrayList<>(List.of(0L));
            long droppedSamples = 0;
            for (int t = 0; t < clock.length; t++) {
                if (t > 0 && random.nextInt(5000) == 0) {
                    droppedSamples += 1 + random.nextInt(3) * 1000L;
                    starts.add((long) t);
                }
                clock[t] = (t + droppedSamples + 0.2 * random.nextDouble()) / 1000;
            }
            List<Segment> found =
                    GapDetector.findSegments(directory, clock.length, clock.length, 1000, t -> clock[(int) t]);
            assertEquals(starts, found.stream().map(Segment::start).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"intan/sampledata.rhd", "neuralynx", "nwb/testContinuousRecording1.nwb"})
    void readsSameSamplesAfterSerialisation(String name) throws Exception {
        Recording recording = Recordings.open(Fixtures.getDataPath("formats/" + name), new ReadOptions().stream("0"));
        float[] expectedValues = Fixtures.readAll(recording);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(recording);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            assertArrayEquals(expectedValues, Fixtures.readAll((Recording) in.readObject()));
        }
    }
}
