package org.spikesort.cli.options;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.files.AtomicOutput;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options and output handling of a command that writes a single file. */
@Command(sortOptions = false, abbreviateSynopsis = true)
public final class FileOptions {
    @Spec
    CommandSpec spec;

    @Option(names = "--overwrite", description = "Replace the output file if it exists.")
    boolean overwrite;

    @Mixin
    ThreadOption threads;

    /** Runs {@code work} and writes its content to {@code file}, which must not be one of {@code inputs}. */
    public void runAndWrite(
            Path file, List<Path> inputs, BiFunction<Runner, Progress, AtomicOutput.ContentWriter> work) {
        Runner runner = threads.createRunner();
        AtomicOutput.requireWritableFile(file, overwrite, inputs);
        try (ConsoleProgress progress = new ConsoleProgress(spec.commandLine().getErr())) {
            AtomicOutput.write(file, work.apply(runner, progress));
        }
        spec.commandLine().getOut().println("Wrote " + file);
    }
}
