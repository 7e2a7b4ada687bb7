package org.spikesort.cli.options;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.text.Json;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options and output handling shared by experiments and model fits. */
public final class ExperimentOptions {
    @Spec
    CommandSpec spec;

    @Option(names = "--overwrite", description = "Replace the results in that directory.")
    boolean overwrite;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    public SeedOption seed;

    @Mixin
    ThreadOption threads;

    /**
     * Runs {@code work}, writes its files to {@code directory} and prints its metrics. Never overwrites {@code inputs}.
     */
    public void runAndWrite(Path directory, List<Path> inputs, BiFunction<Runner, Progress, Outcome> work) {
        Runner runner = threads.createRunner();
        Outcome.check(directory, overwrite);
        Outcome outcome;
        try (ConsoleProgress progress = new ConsoleProgress(spec.commandLine().getErr())) {
            outcome = work.apply(runner, progress);
        }
        outcome.files().keySet().forEach(name -> AtomicOutput.requireNotInput(directory.resolve(name), inputs));
        outcome.write(directory, overwrite);
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(Json.write(outcome.facts()));
            return;
        }
        outcome.facts().forEach((name, value) -> out.printf("%-24s %s%n", name, value));
        out.println("Wrote " + String.join(", ", new TreeSet<>(outcome.files().keySet())) + " in " + directory);
    }
}
