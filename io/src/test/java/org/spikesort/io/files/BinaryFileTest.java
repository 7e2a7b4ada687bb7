package org.spikesort.io.files;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.io.BadInputException;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.Decoder;

class BinaryFileTest {
    private static final int CHANNELS = 64;
    private static final int FRAMES = 1 << 13;

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a mapped file cannot be truncated on Windows")
    void reportsTruncationOfMappedFile(@TempDir Path directory) throws IOException {
        int bytes = 2 * CHANNELS * FRAMES;
        Path file = Files.write(directory.resolve("a.dat"), new byte[bytes]);
        int[] channels = IntStream.range(0, CHANNELS).toArray();
        Decoder decoder = new Decoder(Encoding.of(SampleType.INT16), 2 * CHANNELS, 2, channels);
        float[] out = new float[CHANNELS * FRAMES];
        try (BinaryFile in = new BinaryFile(file)) {
            // Warm up the JIT: compiled loops fail differently from interpreted ones.
            for (int round = 0; round < 300; round++) {
                in.withMappedBytes(0, bytes, mapped -> decoder.decode(mapped, 0, FRAMES, out, 0, CHANNELS));
            }
            BadInputException error = assertThrows(
                    BadInputException.class,
                    () -> in.withMappedBytes(0, bytes, mapped -> {
                        truncateFile(file, bytes / 2);
                        decoder.decode(mapped, 0, FRAMES, out, 0, CHANNELS);
                    }));
            assertTrue(error.getMessage().contains("cut short"), error.getMessage());
        }
    }

    private static void truncateFile(Path file, int bytes) {
        try (RandomAccessFile handle = new RandomAccessFile(file.toFile(), "rw")) {
            handle.setLength(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
