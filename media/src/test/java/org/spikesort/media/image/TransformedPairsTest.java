package org.spikesort.media.image;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.io.BadInputException;
import org.spikesort.media.image.TransformedPairs.Movement;

class TransformedPairsTest {
    private static final int POSES = 9 * 18;

    @TempDir
    Path directory;

    /**
     * On a linear ramp, a pixel's value encodes its source position. The image has the minimum size for these
     * movements.
     */
    @Test
    void transformsPatchesAccordingToLabels() {
        float[] ramp = new float[22 * 22];
        IntStream.range(0, ramp.length).forEach(i -> ramp[i] = Math.floorDiv(i, 22) * 2 + i % 22);
        List<Movement> movements = Movement.listMovements(List.of(1.5), List.of(45.0, 90.0));
        assertEquals(13, movements.size());
        TransformedPairs pairs =
                TransformedPairs.samplePairs(List.of(Image.createGrey(22, 22, ramp)), 5, movements, 13, new Random(0));
        for (int n = 0; n < 13; n++) {
            Movement movement = movements.get(pairs.labels()[n]);
            double angle = Math.toRadians(movement.degrees());
            for (int p = 0; p < 25; p++) {
                double x = p % 5 - 2 - movement.right();
                double y = Math.floorDiv(p, 5) - 2 - movement.down();
                double from =
                        x * Math.cos(angle) + y * Math.sin(angle) + 2 * (y * Math.cos(angle) - x * Math.sin(angle));
                assertEquals(pairs.first()[n][12] + from, pairs.second()[n][p], 0.06, movement.getName());
            }
        }
        assertThrows(
                BadInputException.class,
                () -> TransformedPairs.samplePairs(
                        List.of(Image.createGrey(22, 22, ramp)), 7, movements, 1, new Random(0)));
    }

    @Test
    void norbPairsEachPoseWithItsNeighbours() throws IOException {
        writeNorb();
        TransformedPairs pairs = Norb.read(directory, "training").createPairs();
        assertEquals(18 * 3 * (7 + 8 + 9 + 8 + 7), pairs.labels().length);
        for (int n = 0; n < pairs.labels().length; n++) {
            int up = Math.round(255 * (pairs.second()[n][0] - pairs.first()[n][0]));
            int around = Math.floorMod(Math.round(255 * (pairs.second()[n][1] - pairs.first()[n][1])) + 2, 36) - 2;
            assertEquals("up " + 5 * up + ", around " + 10 * around, Norb.getMovementName(pairs.labels()[n]));
            assertEquals(200 / 255f, pairs.first()[n][3]);
        }
    }

    @Test
    void rejectsMissingTruncatedOrSwappedNorbFiles() throws IOException {
        writeNorb();
        assertRejected("testing", "testing-cat");
        Path info = directory.resolve("smallnorb-training-info.mat");
        Files.write(info, Arrays.copyOf(Files.readAllBytes(info), 100));
        assertRejected("training", "cut short");
        Files.write(info, Files.readAllBytes(directory.resolve("smallnorb-training-cat.mat")));
        assertRejected("training", "does not begin");
    }

    private void assertRejected(String split, String reason) {
        String message = assertThrows(BadInputException.class, () -> Norb.read(directory, split))
                .getMessage();
        assertTrue(message.contains(reason), message);
    }

    /** Writes one object under one lighting. An image's first two pixels encode its elevation and azimuth. */
    @SuppressWarnings("ByteBufferBackingArray") // The buffers are whole arrays.
    private void writeNorb() throws IOException {
        ByteBuffer images = createMatrixBuffer(8 * POSES, 0x1E3D4C55, 4, POSES, 2, 2, 2);
        ByteBuffer info = createMatrixBuffer(16 * POSES, 0x1E3D4C54, 2, POSES, 4, 1);
        for (int pose = 0; pose < POSES; pose++) {
            images.put(new byte[] {(byte) (pose % 9), (byte) (pose / 9 * 2), 0, (byte) 200, 1, 1, 1, 1});
            info.putInt(4).putInt(pose % 9).putInt(pose / 9 * 2).putInt(5);
        }
        try (OutputStream out =
                new GZIPOutputStream(Files.newOutputStream(directory.resolve("smallnorb-training-dat.mat.gz")))) {
            out.write(images.array());
        }
        Files.write(directory.resolve("smallnorb-training-info.mat"), info.array());
        Files.write(
                directory.resolve("smallnorb-training-cat.mat"),
                createMatrixBuffer(4 * POSES, 0x1E3D4C54, 1, POSES, 1, 1).array());
    }

    private static ByteBuffer createMatrixBuffer(int bytes, int... header) {
        ByteBuffer buffer = ByteBuffer.allocate(4 * header.length + bytes).order(ByteOrder.LITTLE_ENDIAN);
        Arrays.stream(header).forEach(buffer::putInt);
        return buffer;
    }
}
