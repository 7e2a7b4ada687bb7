package org.spikesort.cli.options;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.results.ResultFolder;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The output directory and output formats of a command that sorts one recording. */
public final class ResultOptions {
    public static final String RECORDINGS_HELP = "A file or directory. Several are sorted as one, in this order.";

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The result directory. Default: <stem>.sorted beside the recording.")
    @Nullable
    Path out;

    @Mixin
    public OutputOptions output;

    public Path resolveDirectory(List<Path> recordings) {
        return out == null ? ResultFolder.beside(recordings.get(0)) : out;
    }
}
