package org.spikesort.media.image;

import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.files.FileNames;

/** Reads PNG, TIFF, JPEG, BMP and GIF files, and writes PNG and TIFF. No gamma correction is applied. */
public final class ImageFiles {
    private static final String EXTENSIONS = "png|tif|tiff|jpg|jpeg|bmp|gif";

    static final long MAX_PIXELS = 100_000_000;

    private ImageFiles() {}

    /** Returns {@code paths} with each directory replaced by the image files below it. */
    public static List<Path> listFiles(List<Path> paths) {
        return FileNames.expandDirectories(paths, EXTENSIONS);
    }

    /** Returns whether {@code file} has the extension of a readable image format. */
    public static boolean hasImageExtension(Path file) {
        return FileNames.getExtension(file).matches(EXTENSIONS);
    }

    /** Reads an image and applies its Exif orientation. Three identical colour planes are reduced to one. */
    public static Image read(Path file) {
        try (InputStream in = Files.newInputStream(file);
                ImageInputStream stream = new MemoryCacheImageInputStream(in)) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(stream);
            if (!readers.hasNext()) {
                throw new BadInputException(file + " is not a PNG, TIFF, JPEG, BMP or GIF image. Save it as PNG.");
            }
            return ExifOrientation.applyOrientation(
                    convertImage(file, decode(file, readers.next(), stream)), ExifOrientation.readOrientation(file));
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    private static BufferedImage decode(Path file, ImageReader reader, ImageInputStream stream) {
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        reader.setInput(stream, false, true);
        try {
            if ((long) reader.getWidth(0) * reader.getHeight(0) > MAX_PIXELS) {
                throw new BadInputException(
                        file + " has more than the limit of " + MAX_PIXELS / 1_000_000 + " megapixels. Crop it.");
            } else if (!reader.getFormatName().equalsIgnoreCase("jpeg") && reader.getNumImages(true) > 1) {
                throw new BadInputException(file + " holds several images. Save each in a file of its own.");
            }
            BufferedImage image = reader.read(0);
            // For a truncated file, the JPEG decoder only warns, and fills the remaining pixels with grey.
            if (warnings.stream().anyMatch(warning -> warning.startsWith("Truncated"))) {
                throw BadInputException.broken(file, "it ends before its last pixel");
            }
            return image;
        } catch (BadInputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw BadInputException.broken(file, "its pixels cannot be decoded (" + e.getMessage() + ")");
        } finally {
            reader.dispose();
        }
    }

    private static Image convertImage(Path file, BufferedImage stored) {
        int type = stored.getSampleModel().getDataType();
        BufferedImage image = stored;
        if (!(stored.getColorModel() instanceof ComponentColorModel)
                || stored.getColorModel().getNumColorComponents() > 3) {
            image = new BufferedImage(stored.getWidth(), stored.getHeight(), BufferedImage.TYPE_INT_ARGB);
            for (int y = 0, width = image.getWidth(); y < image.getHeight(); y++) {
                image.setRGB(0, y, width, 1, stored.getRGB(0, y, width, 1, null, 0, width), 0, width);
            }
        } else if (type != DataBuffer.TYPE_BYTE && type != DataBuffer.TYPE_USHORT) {
            throw new BadInputException(
                    file + " has signed, 32-bit or floating-point pixels. Save it with 8 or 16 unsigned bits.");
        }
        ColorModel model = image.getColorModel();
        int colours = model.getNumColorComponents();
        float[][] planes = new float[colours][];
        for (int c = 0; c < colours; c++) {
            planes[c] = readBand(image, c);
        }
        boolean grey = Arrays.stream(planes).allMatch(plane -> Arrays.equals(plane, planes[0]));
        return new Image(
                image.getWidth(),
                image.getHeight(),
                grey ? new float[][] {planes[0]} : planes,
                stored.getColorModel().hasAlpha() ? readBand(image, colours) : null,
                model.getComponentSize(0) > 8 ? 16 : 8);
    }

    private static float[] readBand(BufferedImage image, int band) {
        float[] values = image.getRaster().getSamples(0, 0, image.getWidth(), image.getHeight(), band, (float[]) null);
        float maxLevel = (1 << image.getColorModel().getComponentSize(band)) - 1;
        for (int i = 0; i < values.length; i++) {
            values[i] /= maxLevel;
        }
        return values;
    }

    /** Returns the output format for the extension of {@code file}, or rejects it as {@link #write} would. */
    public static String getOutputFormat(Path file) {
        return switch (FileNames.getExtension(file)) {
            case "png" -> "png";
            case "tif", "tiff" -> "tiff";
            default ->
                throw new BadInputException(
                        "Images are written as PNG or TIFF, so " + file + " must end in .png or .tif.");
        };
    }

    /** Writes {@code image} at its own bit depth, replacing any existing {@code file}. Values are clipped to [0, 1]. */
    public static void write(Image image, Path file) {
        AtomicOutput.write(file, createContent(image, getOutputFormat(file)));
    }

    /** Returns a writer for {@code image}; {@code format} is "png" or "tiff". */
    public static AtomicOutput.ContentWriter createContent(Image image, String format) {
        return path -> {
            try (OutputStream out = Files.newOutputStream(path)) {
                ImageIO.write(encode(image), format, out);
            }
        };
    }

    private static BufferedImage encode(Image image) {
        List<float[]> bands = new ArrayList<>(List.of(image.planes()));
        float[] alpha = image.alpha();
        if (alpha != null) {
            bands.add(alpha);
        }
        ColorModel model = new ComponentColorModel(
                ColorSpace.getInstance(image.planes().length == 1 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
                alpha != null,
                false,
                alpha != null ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
                image.bits() == 8 ? DataBuffer.TYPE_BYTE : DataBuffer.TYPE_USHORT);
        WritableRaster raster = model.createCompatibleWritableRaster(image.width(), image.height());
        int[] levels = new int[image.width() * image.height()];
        for (int band = 0; band < bands.size(); band++) {
            float[] values = bands.get(band);
            Arrays.setAll(levels, i -> image.quantiseValue(values[i]));
            raster.setSamples(0, 0, image.width(), image.height(), band, levels);
        }
        return new BufferedImage(model, raster, false, null);
    }
}
