package org.spikesort.media.image;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.Directory;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Reads and applies the Exif orientation of an image. */
final class ExifOrientation {
    private ExifOrientation() {}

    /** Returns the Exif orientation code of {@code file}, from 1 to 8; 1 if it is absent or invalid. */
    static int readOrientation(Path file) throws IOException {
        try {
            Directory exif =
                    ImageMetadataReader.readMetadata(file.toFile()).getFirstDirectoryOfType(ExifIFD0Directory.class);
            Integer code = exif == null ? null : exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
            return code == null || code < 1 || code > 8 ? 1 : code;
        } catch (ImageProcessingException e) {
            return 1;
        }
    }

    /** Rotates and flips {@code stored} for display, as the Exif code {@code orientation} specifies. */
    static Image applyOrientation(Image stored, int orientation) {
        if (orientation == 1) {
            return stored;
        }
        boolean transposed = orientation >= 5;
        boolean lastColumnFirst = orientation == 2 || orientation == 3 || orientation >= 7;
        boolean lastRowFirst = List.of(3, 4, 6, 7).contains(orientation);
        int width = transposed ? stored.height() : stored.width();
        UnaryOperator<float[]> transform = plane -> {
            float[] transformed = new float[plane.length];
            for (int i = 0; i < plane.length; i++) {
                int column = transposed ? i / width : i % width;
                int row = transposed ? i % width : i / width;
                transformed[i] = plane[
                        (lastRowFirst ? stored.height() - 1 - row : row) * stored.width()
                                + (lastColumnFirst ? stored.width() - 1 - column : column)];
            }
            return transformed;
        };
        float[] alpha = stored.alpha();
        return new Image(
                width,
                transposed ? stored.width() : stored.height(),
                Arrays.stream(stored.planes()).map(transform).toArray(float[][]::new),
                alpha == null ? null : transform.apply(alpha),
                stored.bits());
    }
}
