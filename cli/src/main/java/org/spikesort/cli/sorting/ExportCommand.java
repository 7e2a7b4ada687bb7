package org.spikesort.cli.sorting;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.console.SortingSummary;
import org.spikesort.cli.options.OutputOptions;
import org.spikesort.compute.Runner;
import org.spikesort.io.Sorting;
import org.spikesort.io.nwb.Metadata;
import org.spikesort.jobs.Export;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort export}. */
@Command(
        description = "Write a curated phy directory, spikesort's or Kilosort's, as CSV and NWB.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ExportCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The phy directory, or a result directory that contains one.")
    Path path;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The result directory. Default: <name>.curated beside the input directory.")
    @Nullable
    Path out;

    @Option(names = "--overwrite", description = "Replace the results in that directory.")
    boolean overwrite;

    @Option(names = "--metadata", paramLabel = "FILE", description = OutputOptions.METADATA_HELP)
    @Nullable
    Path metadataFile;

    @Override
    public void run() {
        Metadata nwbMetadata =
                OutputOptions.readMetadata(metadataFile, spec.commandLine().getErr());
        Export export = new Export(path);
        Path directory = out == null ? export.folder() : out;
        Sorting sorting = export.run(
                directory,
                nwbMetadata,
                overwrite,
                Runner.threads(Runtime.getRuntime().availableProcessors()));
        SortingSummary.print(sorting, directory, spec.commandLine().getOut());
    }
}
