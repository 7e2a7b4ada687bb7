package org.spikesort.media.image;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.FileNames;

/**
 * One split of the small NORB data set (LeCun, Huang and Bottou, 2004): toys photographed from many viewpoints.
 *
 * @param images the left camera's square images, row-major, with values from 0 to 1
 */
public record Norb(float[][] images, List<View> views) {
    /** Five elevation changes (-10 to 10 degrees) times three azimuth changes (-20, 0 and 20 degrees). */
    static final int MOVEMENT_COUNT = 15;

    private static final int BYTE_MATRIX_MAGIC = 0x1E3D4C55;
    private static final int INT_MATRIX_MAGIC = 0x1E3D4C54;
    private static final int AZIMUTH_STEPS = 36;
    private static final int MAX_IMAGES = 100_000;
    private static final int MAX_SIDE = 128;

    /**
     * The object, pose and lighting of an image.
     *
     * @param elevation in steps of 5 degrees
     * @param azimuth in steps of 10 degrees; always even
     */
    public record View(int category, int instance, int elevation, int azimuth, int lighting) {
        View applyMovement(int movement) {
            int newAzimuth = Math.floorMod(azimuth + 2 * (movement % 3 - 1), AZIMUTH_STEPS);
            return new View(category, instance, elevation + movement / 3 - 2, newAzimuth, lighting);
        }
    }

    /** Returns the label of the movement with index {@code movement}, with its angles in degrees. */
    public static String getMovementName(int movement) {
        return "up " + 5 * (movement / 3 - 2) + ", around " + 20 * (movement % 3 - 1);
    }

    /** Reads the {@code split} "training" or "testing" from {@code directory}. The files may be gzipped. */
    public static Norb read(Path directory, String split) {
        List<View> views = new ArrayList<>();
        int[] categories = parseFile(
                findFile(directory, split + "-cat"),
                (file, in) -> readIntegers(in, readHeader(file, in, INT_MATRIX_MAGIC, 1)[0]));
        int[] info = parseFile(findFile(directory, split + "-info"), (file, in) -> {
            int[] sizes = readHeader(file, in, INT_MATRIX_MAGIC, 2);
            requireSizes(file, sizes, sizes[0] == categories.length && sizes[1] == 4);
            return readIntegers(in, 4 * sizes[0]);
        });
        for (int n = 0; n < categories.length; n++) {
            views.add(new View(categories[n], info[4 * n], info[4 * n + 1], info[4 * n + 2], info[4 * n + 3]));
        }
        return new Norb(
                parseFile(findFile(directory, split + "-dat"), (file, in) -> readImages(file, in, views.size())),
                views);
    }

    /**
     * Pairs each image with each neighbour in pose under the same lighting. The image arrays are shared, not copied.
     */
    public TransformedPairs createPairs() {
        Map<View, float[]> byView = new HashMap<>();
        for (int n = 0; n < images.length; n++) {
            byView.put(views.get(n), images[n]);
        }
        List<float[]> first = new ArrayList<>();
        List<float[]> second = new ArrayList<>();
        List<Integer> labels = new ArrayList<>();
        for (int i = 0; i < images.length * MOVEMENT_COUNT; i++) {
            float[] moved = byView.get(views.get(i / MOVEMENT_COUNT).applyMovement(i % MOVEMENT_COUNT));
            if (moved != null) {
                first.add(images[i / MOVEMENT_COUNT]);
                second.add(moved);
                labels.add(i % MOVEMENT_COUNT);
            }
        }
        return new TransformedPairs(
                first.toArray(float[][]::new),
                second.toArray(float[][]::new),
                labels.stream().mapToInt(label -> label).toArray());
    }

    private static Path findFile(Path directory, String suffix) {
        return FileNames.listEntries(directory).stream()
                .filter(file -> FileNames.getName(file).matches("(?i).*-" + suffix + "\\.mat(\\.gz)?"))
                .findFirst()
                .orElseThrow(() -> new BadInputException(directory + " has no file that ends in -" + suffix
                        + ".mat or .mat.gz. It needs all six of small NORB."));
    }

    private interface Parser<T> {
        T parse(Path file, DataInputStream in) throws IOException;
    }

    private static <T> T parseFile(Path file, Parser<T> parser) {
        try (InputStream stored = Files.newInputStream(file);
                InputStream decompressed =
                        FileNames.getExtension(file).equals("gz") ? new GZIPInputStream(stored) : stored) {
            return parser.parse(file, new DataInputStream(new BufferedInputStream(decompressed)));
        } catch (EOFException | ZipException e) {
            throw BadInputException.broken(file, "it is cut short, or its compression is broken");
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    /** Reads a matrix header and returns its sizes. It lists at least three, even if {@code dimensions} is smaller. */
    private static int[] readHeader(Path file, DataInputStream in, int type, int dimensions) throws IOException {
        int[] start = readIntegers(in, 2);
        if (start[0] != type || start[1] != dimensions) {
            throw BadInputException.broken(
                    file,
                    "it does not begin with the NORB header: type is 0x%08X with %s dimensions, expected 0x%08X with %s"
                            .formatted(start[0], start[1], type, dimensions));
        }
        int[] sizes = readIntegers(in, Math.max(3, dimensions));
        requireSizes(file, sizes, sizes[0] > 0 && sizes[0] <= MAX_IMAGES);
        return sizes;
    }

    private static float[][] readImages(Path file, DataInputStream in, int count) throws IOException {
        int[] sizes = readHeader(file, in, BYTE_MATRIX_MAGIC, 4);
        requireSizes(
                file,
                sizes,
                sizes[0] == count && sizes[1] == 2 && sizes[2] == sizes[3] && sizes[2] > 1 && sizes[2] <= MAX_SIDE);
        float[][] images = new float[count][];
        byte[] bothCameras = new byte[2 * sizes[2] * sizes[3]];
        for (int n = 0; n < count; n++) {
            in.readFully(bothCameras);
            images[n] = new float[bothCameras.length / 2];
            for (int i = 0; i < images[n].length; i++) {
                images[n][i] = Byte.toUnsignedInt(bothCameras[i]) / 255f;
            }
        }
        return images;
    }

    private static int[] readIntegers(DataInputStream in, int count) throws IOException {
        int[] values = new int[count];
        for (int i = 0; i < count; i++) {
            values[i] = Integer.reverseBytes(in.readInt());
        }
        return values;
    }

    private static void requireSizes(Path file, int[] sizes, boolean valid) {
        if (!valid) {
            throw BadInputException.broken(
                    file,
                    "its matrix sizes " + Arrays.toString(sizes)
                            + " are invalid for NORB, or differ from the other files'");
        }
    }
}
