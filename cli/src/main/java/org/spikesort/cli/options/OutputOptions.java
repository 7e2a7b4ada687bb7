package org.spikesort.cli.options;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.nwb.Metadata;
import org.spikesort.report.Results;
import picocli.CommandLine.Option;

/** The options that select the output formats and NWB metadata of a sort. */
public final class OutputOptions {
    public static final String METADATA_HELP =
            "A YAML or JSON file on the subject and the experiment, for the NWB file.";

    @Option(names = "--overwrite", description = "Replace earlier results.")
    boolean overwrite;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            split = ",",
            description = "Any of csv, nwb, phy and neurosuite. Default: csv,nwb.")
    List<String> formatNames = new ArrayList<>();

    @Option(names = "--metadata", paramLabel = "FILE", description = METADATA_HELP)
    @Nullable
    Path metadata;

    public Results createResultWriter(PrintWriter err) {
        Set<Results.Format> formats = EnumSet.noneOf(Results.Format.class);
        for (String name : formatNames.isEmpty() ? List.of("csv", "nwb") : formatNames) {
            formats.add(EnumOptionParser.parseConstant("--format", name, Results.Format.values()));
        }
        if (metadata != null) {
            formats.add(Results.Format.NWB);
        }
        return new Results(formats, readMetadata(metadata, err), overwrite);
    }

    /**
     * Reads the NWB metadata in {@code file}, if not null, and reports to {@code err} the fields that DANDI also
     * requires.
     */
    public static Metadata readMetadata(@Nullable Path file, PrintWriter err) {
        if (file == null) {
            return Metadata.NONE;
        }
        Metadata metadata = Metadata.read(file);
        if (!metadata.missing().isEmpty()) {
            err.println("Note: DANDI will also want the subject's " + String.join(", ", metadata.missing()) + ".");
        }
        return metadata;
    }
}
