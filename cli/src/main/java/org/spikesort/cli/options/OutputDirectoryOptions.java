package org.spikesort.cli.options;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a model command whose {@code --out} directory is required. */
@Command(sortOptions = false, abbreviateSynopsis = true)
public final class OutputDirectoryOptions {
    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The result directory.")
    Path out;

    @Mixin
    ExperimentOptions options;

    public long getSeed() {
        return options.seed.value;
    }

    public void runAndWrite(List<Path> inputs, BiFunction<Runner, Progress, Outcome> work) {
        options.runAndWrite(out, inputs, work);
    }

    /** Like {@link #runAndWrite}, but rejects an output directory that contains a fitted model. */
    public void runAndWriteKeepingModel(List<Path> inputs, BiFunction<Runner, Progress, Outcome> work) {
        Outcome.requireNoFit(out);
        runAndWrite(inputs, work);
    }
}
