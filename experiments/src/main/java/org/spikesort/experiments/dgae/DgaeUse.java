package org.spikesort.experiments.dgae;

import static org.spikesort.experiments.Preconditions.require;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.spikesort.compute.Runner;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.io.array.Npy;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.files.FileNames;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageFiles;
import org.spikesort.models.dgae.Dgae;
import org.spikesort.models.sparse.DataMatrices;

/** Computes codes and analogies of images and arrays with a trained model. */
public final class DgaeUse {
    private static final double MAX_MAGNITUDE = 1e12;

    private DgaeUse() {}

    /** Returns, for each row, the code of the transformation from {@code a} to {@code b}. */
    public static float[][] encode(Dgae model, float[][] a, float[][] b, Runner runner) {
        requireRows("A", a, model.x().mean().length);
        requireRows("B", b, model.y().mean().length);
        require(
                a.length == b.length,
                "A has " + a.length + " rows, but B has " + b.length + ". A row of each is one pair.");
        return requireFinite(model.encode(a, b, runner));
    }

    /**
     * Applies to each row of {@code c} the transformation from {@code a} to {@code b} in the same row, or in their only
     * row.
     */
    public static float[][] analogy(Dgae model, float[][] a, float[][] b, float[][] c, Runner runner) {
        requireRows("C", c, model.x().mean().length);
        require(
                a.length == 1 || a.length == c.length,
                "A has " + a.length + " rows, but C has " + c.length
                        + ". Give one pair for all of C, or one for each row.");
        float[][] codes = encode(model, a, b, runner);
        float[][] rowCodes = new float[c.length][];
        Arrays.setAll(rowCodes, row -> codes[row % codes.length]);
        return requireFinite(model.transform(rowCodes, c, runner));
    }

    /**
     * Encodes the transformation from the luminance of {@code a} and {@code b}, and applies it to each plane of
     * {@code c}.
     */
    public static Image analogy(Dgae model, Image a, Image b, Image c, Runner runner) {
        require(
                model.normalised(),
                "This model keeps its data's brightness and contrast. Give .npy arrays on that scale.");
        require(
                a.width() == b.width() && a.width() == c.width(),
                "The three images differ in width. They need the size of the training images.");
        return c.withPlanes(
                analogy(model, new float[][] {a.computeLuma()}, new float[][] {b.computeLuma()}, c.planes(), runner));
    }

    /**
     * Encodes the image or array files {@code a} and {@code b}, and returns the content of the array file {@code out}.
     */
    public static AtomicOutput.ContentWriter encode(Dgae model, Path a, Path b, Path out, Runner runner) {
        requireNpyExtension(out);
        float[][] codes = encode(model, readRows(a), readRows(b), runner);
        return path -> Npy.write(codes, path);
    }

    /**
     * Returns the content of {@code out} for an analogy of files: an image if all four are images, and otherwise an
     * array.
     */
    public static AtomicOutput.ContentWriter analogy(Dgae model, Path a, Path b, Path c, Path out, Runner runner) {
        require(
                ImageFiles.hasImageExtension(a) == ImageFiles.hasImageExtension(b),
                "A and B must both be images, or both be arrays.");
        if (ImageFiles.hasImageExtension(a) && ImageFiles.hasImageExtension(c) && ImageFiles.hasImageExtension(out)) {
            String format = ImageFiles.getOutputFormat(out);
            return ImageFiles.createContent(
                    analogy(model, ImageFiles.read(a), ImageFiles.read(b), ImageFiles.read(c), runner), format);
        }
        requireNpyExtension(out);
        float[][] predictions = analogy(model, readRows(a), readRows(b), readRows(c), runner);
        return path -> Npy.write(predictions, path);
    }

    private static void requireNpyExtension(Path out) {
        require(FileNames.getExtension(out).equals("npy"), "The result is an array, so " + out + " must end in .npy.");
    }

    private static float[][] readRows(Path file) {
        return ImageFiles.hasImageExtension(file)
                ? new float[][] {ImageFiles.read(file).computeLuma()}
                : MatrixReader.read(file);
    }

    private static void requireRows(String name, float[][] rows, int length) {
        require(
                rows[0].length == length,
                "An image of " + name + " has " + rows[0].length + " values, but the model was trained on " + length
                        + ". Give images of that size, with a row for each in an array.");
        requireMagnitude(rows);
    }

    static void requireMagnitude(float[][] rows) {
        require(
                DataMatrices.findMaxAbs(rows) <= MAX_MAGNITUDE,
                "The data has values beyond 1e12 in magnitude. Rescale it.");
    }

    static float[][] requireFinite(float[][] rows) {
        require(
                Arrays.stream(rows)
                        .allMatch(row -> IntStream.range(0, row.length).allMatch(i -> Float.isFinite(row[i]))),
                "The model's output diverged. Check that the data is on the training data's scale, or lower --rate.");
        return rows;
    }
}
