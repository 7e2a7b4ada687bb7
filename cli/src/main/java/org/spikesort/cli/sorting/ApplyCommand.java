package org.spikesort.cli.sorting;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.cli.console.SortingSummary;
import org.spikesort.cli.options.RecordingOptions;
import org.spikesort.cli.options.ResultOptions;
import org.spikesort.cli.options.RunnerOptions;
import org.spikesort.compute.Runner;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.Sorting;
import org.spikesort.jobs.ApplyJob;
import org.spikesort.report.Results;
import org.spikesort.sorter.SortModel;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort apply}. */
@Command(
        description = "Find a saved model's units in another recording of the same probe. Their numbers stay the same.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ApplyCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(index = "0", paramLabel = "MODEL", description = "A model file from `run --save-model`.")
    Path modelFile = Path.of("");

    @Parameters(index = "1..*", paramLabel = "RECORDING", arity = "1..*", description = ResultOptions.RECORDINGS_HELP)
    List<Path> paths = new ArrayList<>();

    @Mixin
    ResultOptions resultOptions;

    @Mixin
    RecordingOptions recordingOptions;

    @Mixin
    RunnerOptions runnerOptions;

    @Override
    public void run() {
        Runner runner = runnerOptions.createRunner();
        Results results =
                resultOptions.output.createResultWriter(spec.commandLine().getErr());
        SortModel model = SortModel.load(modelFile);
        Recording recording = Recordings.open(paths, recordingOptions.toReadOptions());
        Path outputDirectory = resultOptions.resolveDirectory(paths);
        Sorting sorting;
        try (ConsoleProgress progress = new ConsoleProgress(spec.commandLine().getErr())) {
            sorting = new ApplyJob(model, results).run(recording, outputDirectory, runner, progress);
        }
        SortingSummary.print(sorting, outputDirectory, spec.commandLine().getOut());
    }
}
