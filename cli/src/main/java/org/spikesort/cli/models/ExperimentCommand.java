package org.spikesort.cli.models;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.options.ExperimentOptions;
import org.spikesort.cli.options.RecordingOptions;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.registry.ExperimentRegistry;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort experiment}. */
@Command(
        description = "Reproduce an experiment of the papers, with its figures.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ExperimentCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(index = "0", arity = "0..1", paramLabel = "NAME", description = "The experiment. Omit it to list all.")
    @Nullable
    String name;

    @Parameters(index = "1..*", paramLabel = "INPUT", description = "Input data, for the experiments that take any.")
    List<Path> inputs = new ArrayList<>();

    @Option(names = "--full", description = "Run at the paper's size. Otherwise each takes at most two minutes.")
    boolean full;

    @Option(names = "--out", paramLabel = "DIR", description = "The result directory. Default: NAME.")
    @Nullable
    Path out;

    @Mixin
    ExperimentOptions options;

    @Mixin
    RecordingOptions recordingOptions;

    @Override
    public void run() {
        if (name == null) {
            ExperimentRegistry.ALL.forEach(
                    each -> spec.commandLine().getOut().printf("%-18s %s%n", each.name(), each.summary()));
            return;
        }
        Experiment experiment = ExperimentRegistry.getByName(name);
        options.runAndWrite(
                out == null ? Path.of(experiment.name()) : out,
                inputs,
                (runner, progress) -> experiment.run(new Experiment.Request(
                        inputs, recordingOptions.toReadOptions(), full, options.seed.value, runner, progress)));
    }
}
