package org.spikesort.cli.models;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.spikesort.cli.Shell;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageFiles;

class ImageCommandTest {
    @TempDir
    Path directory;

    private void writeImage(String name, int side, float grey, double noiseSigma) {
        float[] values = new float[side * side];
        Arrays.fill(values, grey);
        ImageFiles.write(
                Image.createGrey(side, side, values).withNoise(noiseSigma, new Random(1)), directory.resolve(name));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "image denoise @text.png @out.png | is not a PNG",
                "image denoise @absent.png @out.png | does not exist",
                "image denoise @tiny.png @out.png | too few to learn from",
                "image denoise @in.png @out.jpg | must end in .png",
                "image denoise @in.png @in.png --overwrite | input",
                "image denoise @in.png @black.png | --overwrite",
                "image denoise @in.png @out.png --sigma 0.1 | from 1 to 255",
                "image denoise @in.png @out.png --sigma NaN | from 1 to 255",
                "image inpaint @black.png @in.png --mask @in.png --overwrite | input",
                "image inpaint @in.png @out.png --mask @tiny.png | must be equal",
                "image inpaint @in.png @out.png --mask @black.png | no pixel is lost",
                "image inpaint @in.png @out.png --mask @white.png | every pixel",
                "image learn @tiny.png --out @out | smaller than a patch",
                "image learn @white.png --patches 99 --out @out | blank",
                "image learn @white.png --patches 99 --preprocess dog --out @out | blank",
                "image learn @in.png --patches 2000000000 --out @out | --patches",
                "image learn @in.png --type nmf --preprocess zca --out @out | negative",
                "experiment dsc-images --out @out | van Hateren",
                "experiment inpainting --out @out | house"
            })
    void rejectsBadInputWithoutWritingOutput(String line, String cause) throws IOException {
        writeImage("in.png", 32, 0.5f, 0.1);
        writeImage("tiny.png", 8, 0.5f, 0.1);
        writeImage("black.png", 32, 0, 0);
        writeImage("white.png", 32, 1, 0);
        Files.writeString(directory.resolve("text.png"), "no picture");
        byte[] input = Files.readAllBytes(directory.resolve("in.png"));
        new Shell(directory).assertRejected(line, cause);
        assertFalse(Files.exists(directory.resolve("out.png")) || Files.exists(directory.resolve("out")));
        assertArrayEquals(input, Files.readAllBytes(directory.resolve("in.png")));
    }
}
