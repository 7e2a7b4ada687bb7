package org.spikesort.io.array;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.FileNames;

/** Reads MNIST's IDX image format: count, height and width, then one byte per pixel. The file may be gzipped. */
public final class Idx {
    private static final int UBYTE_IMAGES_MAGIC = 0x803;

    private Idx() {}

    /** Returns whether the name of {@code file} ends in {@code ubyte} or {@code ubyte.gz}. */
    public static boolean hasIdxName(Path file) {
        return String.valueOf(file.getFileName()).matches("(?i).*ubyte(\\.gz)?");
    }

    /** Reads {@code file} as a matrix with one row per image. */
    public static float[][] read(Path file) {
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file));
                DataInputStream in = new DataInputStream(
                        FileNames.getExtension(file).equals("gz") ? new GZIPInputStream(raw) : raw)) {
            if (in.readInt() != UBYTE_IMAGES_MAGIC) {
                throw new BadInputException(file + " holds no images. Give the file whose name has images-idx3.");
            }
            long count = Integer.toUnsignedLong(in.readInt());
            long pixels = (long) Math.max(0, in.readInt()) * Math.max(0, in.readInt());
            MatrixReader.checkSize(file, count, pixels);
            List<float[]> images = new ArrayList<>();
            while (images.size() < count) {
                byte[] bytes = in.readNBytes((int) pixels);
                if (bytes.length < pixels) {
                    throw new EOFException();
                }
                float[] image = new float[bytes.length];
                for (int d = 0; d < image.length; d++) {
                    image[d] = Byte.toUnsignedInt(bytes[d]);
                }
                images.add(image);
            }
            return images.toArray(float[][]::new);
        } catch (EOFException | ZipException e) {
            throw BadInputException.broken(file, "it is cut short, or is not compressed as its name says");
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }
}
