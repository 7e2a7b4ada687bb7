package org.spikesort.cli.models;

import java.nio.file.Path;
import java.util.List;
import org.spikesort.cli.options.OutputDirectoryOptions;
import org.spikesort.experiments.bds.BdsFit;
import org.spikesort.experiments.bds.BdsUse;
import org.spikesort.experiments.bds.SavedBds;
import org.spikesort.io.array.SequenceReader;
import org.spikesort.models.bds.BdsFitter;
import org.spikesort.models.bds.Histories;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code spikesort bds} and its subcommands. */
@Command(
        description = "Fit and use a bilinear dynamical system (BDS), whose transition matrix switches at each step.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {BdsCommand.Fit.class, BdsCommand.Infer.class, BdsCommand.Sample.class})
public final class BdsCommand {
    private static final String DATA_HELP =
            "A .npy array of sequence x time x dimension, where short sequences end in NaN;"
                    + " or a .npy or CSV matrix for each sequence.";
    private static final String MODEL_HELP = "The result directory of `bds fit`.";
    private static final String HISTORIES_HELP =
            "Number of switch histories kept; 1 is the thesis's merged Gaussian. Default: ${DEFAULT-VALUE}.";

    @Command(name = "fit", description = "Learn every parameter from sequences, and infer their switches and states.")
    static final class Fit implements Runnable {
        @Parameters(arity = "1..*", paramLabel = "DATA", description = DATA_HELP)
        List<Path> data;

        @Option(names = "--states", required = true, paramLabel = "H", description = "Dimension of the hidden state.")
        int states;

        @Option(names = "--switches", required = true, paramLabel = "C", description = "Number of transition matrices.")
        int switches;

        @Option(names = "--histories", paramLabel = "N", description = HISTORIES_HELP)
        int histories = Histories.DEFAULT.kept();

        @Option(
                names = "--starts",
                paramLabel = "N",
                description = "Number of random initialisations. Default: ${DEFAULT-VALUE}.")
        int starts = BdsFitter.DEFAULT_STARTS;

        @Option(
                names = "--iterations",
                paramLabel = "N",
                description = "Maximum number of EM iterations on the full data. Default: ${DEFAULT-VALUE}.")
        int iterations = BdsFitter.DEFAULT_ITERATIONS;

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            BdsFitter fitter =
                    new BdsFitter(states, switches, BdsUse.histories(histories), starts, iterations, options.getSeed());
            options.runAndWrite(
                    data, (runner, progress) -> BdsFit.fit(fitter, SequenceReader.read(data), runner, progress));
        }
    }

    @Command(name = "infer", description = "Infer the switches and states of sequences, with a fitted system.")
    static final class Infer implements Runnable {
        @Parameters(index = "0", paramLabel = "MODEL", description = MODEL_HELP)
        Path model;

        @Parameters(index = "1..*", arity = "1..*", paramLabel = "DATA", description = DATA_HELP)
        List<Path> data;

        @Option(names = "--filter", description = "Filter instead of smoothing: use no later observations.")
        boolean filter;

        @Option(names = "--histories", paramLabel = "N", description = HISTORIES_HELP)
        int histories = Histories.DEFAULT.kept();

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            options.runAndWriteKeepingModel(
                    data,
                    (runner, progress) -> BdsUse.infer(
                            SavedBds.read(model),
                            BdsUse.histories(histories),
                            filter,
                            SequenceReader.read(data),
                            runner));
        }
    }

    @Command(name = "sample", description = "Draw sequences from a fitted system.")
    static final class Sample implements Runnable {
        @Parameters(paramLabel = "MODEL", description = MODEL_HELP)
        Path model;

        @Option(names = "--sequences", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
        int sequences = 200;

        @Option(
                names = "--steps",
                paramLabel = "N",
                description = "Length of each sequence. Default: ${DEFAULT-VALUE}.")
        int steps = 50;

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            options.runAndWriteKeepingModel(
                    List.of(),
                    (runner, progress) -> BdsUse.sample(SavedBds.read(model), sequences, steps, options.getSeed()));
        }
    }
}
