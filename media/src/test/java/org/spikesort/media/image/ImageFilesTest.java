package org.spikesort.media.image;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.BadInputException;

class ImageFilesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"a.png,1,8,false", "a.PNG,3,16,true", "a.tif,1,16,false", "a.tiff,3,8,true", "a.png,1,16,true"})
    void roundTripPreservesPixelValues(String name, int colours, int bits, boolean translucent) {
        Random random = new Random(1);
        float[][] bands = new float[colours + 1][7 * 5];
        for (float[] band : bands) {
            for (int i = 0; i < band.length; i++) {
                band[i] = random.nextInt(1 << bits) / ((1 << bits) - 1f);
            }
        }
        Image image = new Image(7, 5, Arrays.copyOf(bands, colours), translucent ? bands[colours] : null, bits);
        ImageFiles.write(image, directory.resolve(name));
        Image read = ImageFiles.read(directory.resolve(name));
        assertArrayEquals(image.planes(), read.planes());
        assertArrayEquals(image.alpha(), read.alpha());
        assertEquals(bits, read.bits());
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpg", "bmp", "tiff", "gif"})
    void rejectsTruncatedFile(String format) throws IOException {
        BufferedImage noise = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
        noise.setRGB(0, 0, 64, 64, new Random(1).ints(64 * 64).toArray(), 0, 64);
        Path file = directory.resolve("cut." + format);
        ImageIO.write(noise, format, file.toFile());
        assertEquals(3, ImageFiles.read(file).planes().length);
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        String message = assertThrows(BadInputException.class, () -> ImageFiles.read(file))
                .getMessage();
        assertTrue(message.contains("damaged"), message);
    }
}
