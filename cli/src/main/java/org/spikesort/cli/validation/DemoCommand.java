package org.spikesort.cli.validation;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.cli.console.ScoreReport;
import org.spikesort.cli.console.SortingSummary;
import org.spikesort.cli.options.SortOptions;
import org.spikesort.io.Sorting;
import org.spikesort.io.nwb.NwbWriter;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.report.Report;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;
import org.spikesort.validation.simulation.SimulationFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code spikesort demo}. */
@Command(
        description = "Simulate a tetrode, sort it, score it and write the report. Needs no data.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class DemoCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The result directory. Default: demo.sorted, or demo-2.sorted and so on if that exists.")
    @Nullable
    Path requestedDirectory;

    @Option(names = "--overwrite", description = "Replace the results in that directory.")
    boolean overwrite;

    @Mixin
    SortOptions sortOptions;

    @Override
    public void run() {
        Path directory = resolveDirectory();
        Simulation simulation = new Simulation(Scenario.of(4));
        ResultFolder.check(directory, simulation, overwrite);
        Sorting sorting;
        Score score;
        try (ConsoleProgress progress = new ConsoleProgress(spec.commandLine().getErr())) {
            sorting = Sorter.sort(simulation, sortOptions.createSettings(), sortOptions.createRunner(), progress);
            score = Scorer.score(simulation.truth(), sorting.spikes(), simulation.rateHz());
            ResultFolder.write(sorting, directory, overwrite, path -> {
                NwbWriter.write(sorting, path.resolve(NwbWriter.FILE));
                new SimulationFiles(path.resolve("tetrode.dat")).write(simulation, false);
                Report.write(sorting, score, path.resolve(Report.FILE));
            });
        }
        PrintWriter out = spec.commandLine().getOut();
        out.println("A minute of a simulated tetrode, sorted:");
        SortingSummary.print(sorting, out);
        out.println();
        out.println("Against the simulation's true spikes:");
        ScoreReport.of(score).print(out, false);
        out.println();
        out.println("The results, and the recording as tetrode.dat, are in " + directory);
        out.println("To see the units, open " + directory.resolve(Report.FILE) + " in a browser.");
    }

    private Path resolveDirectory() {
        if (requestedDirectory != null) {
            return requestedDirectory;
        }
        Path directory = Path.of("demo.sorted");
        for (int suffix = 2; !overwrite && Files.exists(directory, LinkOption.NOFOLLOW_LINKS); suffix++) {
            directory = Path.of("demo-" + suffix + ".sorted");
        }
        return directory;
    }
}
