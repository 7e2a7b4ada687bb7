package org.spikesort.io;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.spikesort.io.samples.SampleType;

/** Generates small test inputs, and locates the public sample data. */
public final class Fixtures {
    private Fixtures() {}

    /** Returns the path of {@code name} in the public data. Skips the test if it is absent. */
    public static Path getDataPath(String name) {
        Path path = Path.of(System.getProperty("spikesort.data"), name);
        assumeTrue(Files.exists(path), "the public data is not beside the project");
        return path;
    }

    /**
     * Generates interleaved noise that is correlated in time and across channels, with a standard deviation near 50.
     */
    public static double[] generateSignal(int channels, int samples, long seed) {
        Random random = new Random(seed);
        double[] values = new double[channels * samples];
        for (int t = 0; t < samples; t++) {
            double common = random.nextGaussian();
            for (int c = 0, i = t * channels; c < channels; c++, i++) {
                values[i] = (t == 0 ? 0 : 0.7 * values[i - channels]) + 25 * (common + random.nextGaussian());
            }
        }
        return values;
    }

    /** Encodes {@code values} as little-endian {@code type}, offset by the midpoint of its range. */
    public static byte[] encode(double[] values, SampleType type) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        for (double value : values) {
            if (type == SampleType.FLOAT32) {
                bytes.putFloat((float) value);
            } else if (type == SampleType.FLOAT64) {
                bytes.putDouble(value);
            } else {
                long stored = Math.round(value + type.middle());
                for (int b = 0; b < type.bytes(); b++) {
                    bytes.put((byte) (stored >> (8 * b)));
                }
            }
        }
        return bytes.array();
    }

    public static ReadOptions createRawOptions(int channels) {
        return new ReadOptions().rateHz(20_000.0).channelCount(channels);
    }

    /** Reads all samples of the neural channels. */
    public static float[] readAll(Recording recording) {
        int[] channels = recording.probe().channels();
        float[] values = new float[(int) recording.samples() * channels.length];
        recording.read(0, (int) recording.samples(), channels, values, 0);
        return values;
    }

    public static void assertRejected(String expectedMessage, org.junit.jupiter.api.function.Executable action) {
        String message = assertThrows(BadInputException.class, action).getMessage();
        assertTrue(message.contains(expectedMessage), message);
    }

    /** Encodes {@code text} with various line endings, blank lines, byte-order marks and charsets. */
    public static List<byte[]> encodeTextVariants(String text) {
        List<byte[]> variants = new ArrayList<>();
        for (String variant : List.of(
                text,
                text.replace("\n", "\r\n"),
                text.replace("\n", "\r"),
                "\ufeff" + text,
                text.stripTrailing(),
                "\n\n" + text.replace("\n", "\n\n"))) {
            variants.add(variant.getBytes(StandardCharsets.UTF_8));
        }
        variants.add(("\ufeff" + text).getBytes(StandardCharsets.UTF_16LE));
        return variants;
    }
}
