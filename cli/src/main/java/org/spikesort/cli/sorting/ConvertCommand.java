package org.spikesort.cli.sorting;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.spikesort.cli.options.RecordingOptions;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.neuroscope.DatConverter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort convert}. */
@Command(
        description = "Write a recording's neural channels as interleaved int16, with a NeuroScope .xml.",
        sortOptions = false,
        customSynopsis = "spikesort convert [OPTIONS] RECORDING... OUT.dat")
public final class ConvertCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(
            paramLabel = "RECORDING... OUT.dat",
            hideParamSyntax = true,
            arity = "1..*",
            description = "One or more recordings, and then the file to write.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--overwrite", description = "Replace files of the same names.")
    boolean overwrite;

    @Mixin
    RecordingOptions recordingOptions;

    @Override
    public void run() {
        if (paths.size() < 2) {
            throw new BadInputException("convert needs a recording, and then the .dat file to write.");
        } else if (!recordingOptions.exclude.isEmpty()) {
            throw new BadInputException(
                    "convert copies one contiguous interval, so --exclude does not apply. Give it to run instead.");
        }
        Path dat = paths.getLast();
        Recording recording = Recordings.open(
                paths.subList(0, paths.size() - 1),
                recordingOptions.toReadOptions().anyBand(true));
        List<String> notes = new ArrayList<>(recording.origin().notes());
        notes.addAll(DatConverter.convert(recording, dat, overwrite));
        PrintWriter out = spec.commandLine().getOut();
        notes.forEach(note -> out.println("Note: " + note));
        out.println("Wrote " + recording.probe().contacts().size() + " channels to " + dat);
    }
}
