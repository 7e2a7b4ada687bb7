package org.spikesort.cli.models;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.options.EnumOptionParser;
import org.spikesort.cli.options.FileOptions;
import org.spikesort.cli.options.OutputDirectoryOptions;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.dgae.DgaeFit;
import org.spikesort.experiments.dgae.DgaePairs;
import org.spikesort.experiments.dgae.DgaeUse;
import org.spikesort.experiments.dgae.SavedDgae;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.media.image.ImageFiles;
import org.spikesort.media.image.TransformedPairs;
import org.spikesort.models.dgae.DgaeTrainer;
import org.spikesort.models.dgae.GatedAutoencoder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code spikesort dgae} and its subcommands. */
@Command(
        description = "Learn image transformations with a gated autoencoder (DGAE), and apply them to other images.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DgaeCommand.Pairs.class,
            DgaeCommand.Train.class,
            DgaeCommand.Analogy.class,
            DgaeCommand.Encode.class
        })
public final class DgaeCommand {
    @Command(name = "pairs", description = "Extract shifted and rotated pairs of patches from images.")
    static final class Pairs implements Runnable {
        @Parameters(arity = "1..*", paramLabel = "IMAGE", description = "Images, or directories of them.")
        List<Path> images;

        @Option(names = "--size", paramLabel = "N", description = "Side length of a patch. Default: ${DEFAULT-VALUE}.")
        int side = TransformedPairs.DEFAULT_SIDE;

        @Option(names = "--count", paramLabel = "N", description = "The number of pairs. Default: ${DEFAULT-VALUE}.")
        int count = 50_000;

        @Option(
                names = "--shifts",
                split = ",",
                paramLabel = "PIXELS",
                description = "Each is applied in eight directions. Default: 1,2.")
        List<Double> shifts = TransformedPairs.DEFAULT_SHIFTS;

        @Option(
                names = "--angles",
                split = ",",
                paramLabel = "DEGREES",
                description = "Each is applied clockwise and anticlockwise. Default: 10,20,30.")
        List<Double> angles = TransformedPairs.DEFAULT_ANGLES;

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            List<Path> files = ImageFiles.listFiles(images);
            options.runAndWrite(
                    files,
                    (runner, progress) -> DgaePairs.draw(
                            files.stream().map(ImageFiles::read).toList(),
                            side,
                            shifts,
                            angles,
                            count,
                            options.getSeed()));
        }
    }

    @Command(name = "train", description = "Train a gated autoencoder on pairs of images.")
    static final class Train implements Runnable {
        private static final DgaeTrainer DEFAULTS = DgaeTrainer.defaults(GatedAutoencoder.Form.FACTORED, 0);

        @Parameters(index = "0", paramLabel = "X", description = "A .npy or CSV file with a row for each image.")
        Path first;

        @Parameters(index = "1", paramLabel = "Y", description = "Those images after their transformations.")
        Path second;

        @Option(
                names = "--form",
                paramLabel = "FORM",
                description = "factored (the default), or full: the thesis's tensor.")
        String form = "factored";

        @Option(
                names = "--features",
                paramLabel = "K",
                description = "Features per image. Default: one per principal component, or four if factored.")
        int features;

        @Option(names = "--codes", paramLabel = "H", description = "The length of a code. Default: ${DEFAULT-VALUE}.")
        int codes = DEFAULTS.codes();

        @Option(
                names = "--variance",
                paramLabel = "FRACTION",
                description = "Variance retained by the principal components. Default: ${DEFAULT-VALUE}.")
        double variance = DEFAULTS.variance();

        @Option(names = "--keep-contrast", description = "Do not remove each pair's brightness and contrast.")
        boolean keepContrast;

        @Option(names = "--steps", paramLabel = "N", description = "Default: 10000, or 4000 for the full tensor.")
        @Nullable
        Integer steps;

        @Option(
                names = "--batch",
                paramLabel = "N",
                description = "Pairs per gradient step. Default: ${DEFAULT-VALUE}.")
        int batchSize = DEFAULTS.batch();

        @Option(names = "--rate", paramLabel = "X", description = "The learning rate. Default: ${DEFAULT-VALUE}.")
        double learningRate = DEFAULTS.rate();

        @Option(names = "--momentum", paramLabel = "X", description = "Nesterov momentum. Default: ${DEFAULT-VALUE}.")
        double momentum = DEFAULTS.momentum();

        @Option(
                names = "--dropout",
                paramLabel = "FRACTION",
                description = "Dropout rate of the code. Default: ${DEFAULT-VALUE}.")
        double dropout = DEFAULTS.dropout();

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            GatedAutoencoder.Form parsedForm =
                    EnumOptionParser.parseConstant("--form", form, GatedAutoencoder.Form.values());
            int stepCount = Objects.requireNonNullElse(
                    steps, DgaeTrainer.defaults(parsedForm, 0).steps());
            DgaeTrainer trainer = new DgaeTrainer(
                    parsedForm,
                    features,
                    codes,
                    variance,
                    !keepContrast,
                    stepCount,
                    batchSize,
                    learningRate,
                    momentum,
                    dropout,
                    options.getSeed());
            options.runAndWrite(
                    List.of(first, second),
                    (runner, progress) -> DgaeFit.train(
                            trainer, MatrixReader.read(first), MatrixReader.read(second), runner, progress));
        }
    }

    /** The parameters shared by the subcommands that load a trained model. */
    abstract static class TrainedModelCommand implements Runnable {
        @Parameters(index = "0", paramLabel = "MODEL", description = "The result directory of `dgae train`.")
        Path model;

        @Parameters(index = "1", paramLabel = "A", description = "An image, or a .npy or CSV file with a row for each.")
        Path a;

        @Parameters(index = "2", paramLabel = "B", description = "A after a transformation.")
        Path b;

        @Option(names = "--out", required = true, paramLabel = "FILE", description = "The file to write.")
        Path out;

        @Mixin
        FileOptions options;
    }

    @Command(name = "analogy", description = "Find the image that is to C as B is to A.")
    static final class Analogy extends TrainedModelCommand {
        @Parameters(index = "3", paramLabel = "C", description = "The image or array to transform.")
        Path c;

        @Override
        public void run() {
            options.runAndWrite(
                    out,
                    List.of(Outcome.modelFile(model), a, b, c),
                    (runner, progress) -> DgaeUse.analogy(SavedDgae.read(model), a, b, c, out, runner));
        }
    }

    @Command(name = "encode", description = "Write the code of each transformation from A to B.")
    static final class Encode extends TrainedModelCommand {
        @Override
        public void run() {
            options.runAndWrite(
                    out,
                    List.of(Outcome.modelFile(model), a, b),
                    (runner, progress) -> DgaeUse.encode(SavedDgae.read(model), a, b, out, runner));
        }
    }
}
