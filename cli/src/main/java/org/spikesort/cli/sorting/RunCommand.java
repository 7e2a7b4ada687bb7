package org.spikesort.cli.sorting;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.cli.console.SortingSummary;
import org.spikesort.cli.options.RecordingOptions;
import org.spikesort.cli.options.ResultOptions;
import org.spikesort.cli.options.SortOptions;
import org.spikesort.compute.Runner;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.jobs.SortJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort run}. */
@Command(
        description = "Sort a recording, and write each unit's spike times and amplitudes as CSV and NWB.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class RunCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "RECORDING", arity = "1..*", description = ResultOptions.RECORDINGS_HELP)
    List<Path> paths = new ArrayList<>();

    @Mixin
    ResultOptions resultOptions;

    @Option(
            names = "--save-model",
            paramLabel = "FILE",
            description = "Save the preprocessing and the templates, for apply and stream.")
    @Nullable
    Path modelFile;

    @Mixin
    RecordingOptions recordingOptions;

    @Mixin
    SortOptions sortOptions;

    @Override
    public void run() {
        PrintWriter err = spec.commandLine().getErr();
        SortJob job =
                new SortJob(sortOptions.createSettings(recordingOptions), resultOptions.output.createResultWriter(err));
        Runner runner = sortOptions.createRunner();
        Recording recording = Recordings.open(paths, recordingOptions.toReadOptions());
        Path directory = resultOptions.resolveDirectory(paths);
        SortJob.Done jobResult;
        try (ConsoleProgress progress = new ConsoleProgress(err)) {
            jobResult = job.run(recording, directory, modelFile, runner, progress);
        }
        if (jobResult.resumedTiles() > 0) {
            err.println("resumed: an earlier run had finished " + jobResult.resumedTiles() + " tiles");
        }
        SortingSummary.print(jobResult.sorting(), directory, spec.commandLine().getOut());
    }
}
