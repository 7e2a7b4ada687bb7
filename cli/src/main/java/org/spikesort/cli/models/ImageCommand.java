package org.spikesort.cli.models;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.options.EnumOptionParser;
import org.spikesort.cli.options.FileOptions;
import org.spikesort.cli.options.OutputDirectoryOptions;
import org.spikesort.cli.options.SeedOption;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.image.ImageLearning;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageDenoiser;
import org.spikesort.media.image.ImageFiles;
import org.spikesort.media.image.ImageNoiseEstimator;
import org.spikesort.media.image.Inpainter;
import org.spikesort.media.image.Preprocessing;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort image}, and its subcommands. */
@Command(
        description = "Learn sparse models of photographs, denoise one, or inpaint its missing pixels.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ImageCommand.Learn.class, ImageCommand.Denoise.class, ImageCommand.Inpaint.class})
public final class ImageCommand {
    /** The parameters and options shared by {@code denoise} and {@code inpaint}. */
    static final class RestorationOptions {
        @Parameters(index = "0", paramLabel = "IN", description = "PNG, TIFF, JPEG, BMP or GIF.")
        Path in;

        @Parameters(index = "1", paramLabel = "OUT", description = "A .png or .tif file, written with IN's bit depth.")
        Path out;

        @Mixin
        SeedOption seed;

        @Mixin
        FileOptions options;

        void runAndWrite(List<Path> inputs, BiFunction<Runner, Progress, Image> work) {
            String format = ImageFiles.getOutputFormat(out);
            options.runAndWrite(out, inputs, work.andThen(image -> ImageFiles.createContent(image, format)));
        }
    }

    @Command(name = "denoise", description = "Remove white noise, with a model learned from the noisy image alone.")
    static final class Denoise implements Runnable {
        @Spec
        CommandSpec spec;

        @Option(
                names = "--sigma",
                paramLabel = "LEVELS",
                description = "The noise's standard deviation, where white is 255 or 65535. Default: estimated.")
        @Nullable
        Double requestedSigma;

        @Mixin
        RestorationOptions restoration;

        @Override
        public void run() {
            restoration.runAndWrite(List.of(restoration.in), (runner, progress) -> {
                Image noisy = ImageFiles.read(restoration.in);
                double estimate = ImageNoiseEstimator.estimateSigma(noisy);
                double sigma = requestedSigma == null ? estimate : ImageDenoiser.normaliseSigma(noisy, requestedSigma);
                spec.commandLine()
                        .getOut()
                        .printf(
                                Locale.ROOT,
                                "Estimated noise: %.1f levels of %d%n",
                                estimate * noisy.getMaxLevel(),
                                noisy.getMaxLevel());
                return ImageDenoiser.denoise(noisy, sigma, restoration.seed.value, runner, progress);
            });
        }
    }

    @Command(name = "inpaint", description = "Fill in missing pixels, with a model learned from the others.")
    static final class Inpaint implements Runnable {
        @Option(
                names = "--mask",
                required = true,
                paramLabel = "MASK",
                description = "An image that is white where a pixel is missing.")
        Path mask;

        @Mixin
        RestorationOptions restoration;

        @Override
        public void run() {
            restoration.runAndWrite(List.of(restoration.in, mask), (runner, progress) -> {
                Image image = ImageFiles.read(restoration.in);
                return Inpainter.inpaint(
                        image,
                        Inpainter.findMissingPixels(ImageFiles.read(mask), image),
                        restoration.seed.value,
                        runner,
                        progress);
            });
        }
    }

    @Command(name = "learn", description = "Learn a sparse model's elements from patches of images.")
    static final class Learn implements Runnable {
        @Parameters(arity = "1..*", paramLabel = "IMAGE", description = "Images, or directories of them.")
        List<Path> paths = new ArrayList<>();

        @Option(names = "--type", paramLabel = "TYPE", description = "dsc (the default), gsc, gsc-max, mca or nmf.")
        String type = "dsc";

        @Option(names = "--elements", paramLabel = "H", description = "Default: ${DEFAULT-VALUE}.")
        int elements = 100;

        @Option(names = "--values", split = ",", paramLabel = "V", description = "For dsc. Default: -1,0,1.")
        List<Float> values = new ArrayList<>();

        @Option(
                names = "--patch",
                paramLabel = "PIXELS",
                description = "Side length of a patch. Default: ${DEFAULT-VALUE}.")
        int side = 12;

        @Option(
                names = "--patches",
                paramLabel = "N",
                description = "Number of patches to sample. Default: ${DEFAULT-VALUE}.")
        int patches = 20_000;

        @Option(
                names = "--preprocess",
                paramLabel = "METHOD",
                description = "zca, dog or none. Default: zca, or none for nmf.")
        @Nullable
        String preprocessing;

        @Option(names = "--grey", description = "Use only the luminance of colour images.")
        boolean grey;

        @Option(names = "--iterations", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
        int iterations = 60;

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            ModelType model = EnumOptionParser.parseConstant("--type", type, ModelType.values());
            ImageLearning learning = new ImageLearning(
                    ImageLearning.usualFit(model, elements, values, iterations, options.getSeed()),
                    patches,
                    side,
                    !grey,
                    preprocessing == null
                            ? ImageLearning.usualPreprocessing(model)
                            : EnumOptionParser.parseConstant("--preprocess", preprocessing, Preprocessing.values()));
            List<Path> images = ImageFiles.listFiles(paths);
            options.runAndWrite(images, (runner, progress) -> learning.run(images, runner, progress));
        }
    }
}
