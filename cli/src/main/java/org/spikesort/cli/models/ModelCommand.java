package org.spikesort.cli.models;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.options.EnumOptionParser;
import org.spikesort.cli.options.OutputDirectoryOptions;
import org.spikesort.cli.options.SparkOption;
import org.spikesort.experiments.sparse.ModelFit;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.experiments.sparse.ModelUse;
import org.spikesort.experiments.sparse.SavedModel;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.models.sparse.Fitter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code spikesort model} and its subcommands. */
@Command(
        description = "Use the sparse coding models on any array of data points.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ModelCommand.Fit.class, ModelCommand.Infer.class, ModelCommand.Sample.class})
public final class ModelCommand {
    private static final String MODEL_HELP = "The directory of a fit, or its model.npz.";
    private static final String DATA_HELP =
            "A .npy or CSV file with a row for each data point. NaN is a missing value.";

    @Command(
            name = "fit",
            description = "Learn a model's elements, prior and noise standard deviation from data points.")
    static final class Fit implements Runnable {
        @Parameters(paramLabel = "DATA", description = DATA_HELP)
        Path data;

        @Option(
                names = "--type",
                required = true,
                paramLabel = "TYPE",
                description = "dsc, idsc (whose elements shift), nmf, gsc, mca, gsc-max or noisy-or.")
        String type;

        @Option(names = "--elements", required = true, paramLabel = "H", description = "The number of elements.")
        int elements;

        @Option(
                names = "--values",
                split = ",",
                paramLabel = "V",
                description = "For dsc and idsc: the values that scale an element. Default: 0,1.")
        List<Float> values = new ArrayList<>();

        @Option(
                names = "--element-length",
                paramLabel = "N",
                description = "For idsc. Default: twice a data point's length.")
        @Nullable
        Integer elementLength;

        @Option(
                names = "--preselect",
                paramLabel = "N",
                description =
                        "Number of elements preselected per point. Default: 10 for dsc and nmf, 6 for idsc, else 16.")
        @Nullable
        Integer preselected;

        @Option(
                names = "--max-active",
                paramLabel = "N",
                description = "Maximum number of active elements per point. Default: as many as the cost allows.")
        @Nullable
        Integer maxActive;

        @Option(
                names = "--shifts",
                paramLabel = "N",
                description = "For idsc: shifts tried in combinations. Default: 10.")
        @Nullable
        Integer shifts;

        @Option(
                names = "--iterations",
                paramLabel = "N",
                description = "Maximum number of iterations before the restarts. Default: ${DEFAULT-VALUE}.")
        int iterations = Fitter.DEFAULT_ITERATIONS;

        @Option(
                names = "--restarts",
                paramLabel = "N",
                description = "Maximum number of attempts to escape a local optimum. Default: ${DEFAULT-VALUE}.")
        int restarts = Fitter.DEFAULT_ROUNDS;

        @Mixin
        OutputDirectoryOptions options;

        @Mixin
        SparkOption spark;

        @Override
        public void run() {
            ModelFit fit = new ModelFit(
                    EnumOptionParser.parseConstant("--type", type, ModelType.values()),
                    elements,
                    values,
                    elementLength,
                    preselected,
                    maxActive,
                    shifts,
                    iterations,
                    restarts,
                    options.getSeed());
            options.runAndWrite(
                    List.of(data),
                    (runner, progress) ->
                            fit.run(MatrixReader.readWithMissingValues(data), spark.selectRunner(runner), progress));
        }
    }

    @Command(
            name = "infer",
            description =
                    "Infer the active elements of each data point, and reconstruct it without noise or missing values.")
    static final class Infer implements Runnable {
        @Parameters(index = "0", paramLabel = "MODEL", description = MODEL_HELP)
        Path model;

        @Parameters(index = "1", paramLabel = "DATA", description = DATA_HELP)
        Path data;

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            SavedModel saved = SavedModel.read(model);
            options.runAndWriteKeepingModel(
                    List.of(data),
                    (runner, progress) -> ModelUse.infer(
                            saved,
                            MatrixReader.readWithMissingValues(
                                    data, saved.model().pointLength()),
                            runner,
                            progress));
        }
    }

    @Command(name = "sample", description = "Draw data points from a model.")
    static final class Sample implements Runnable {
        @Parameters(paramLabel = "MODEL", description = MODEL_HELP)
        Path model;

        @Option(names = "--count", paramLabel = "N", description = "The number of points. Default: ${DEFAULT-VALUE}.")
        int count = 1000;

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            SavedModel saved = SavedModel.read(model);
            options.runAndWriteKeepingModel(
                    List.of(), (runner, progress) -> ModelUse.sample(saved, count, options.getSeed()));
        }
    }
}
