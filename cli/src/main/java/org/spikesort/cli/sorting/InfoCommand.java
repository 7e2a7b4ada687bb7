package org.spikesort.cli.sorting;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.spikesort.cli.options.RecordingOptions;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.results.RecordingSummary;
import org.spikesort.io.text.ChannelList;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort info}. */
@Command(
        description = "Show how a recording is read: its channels, rate, length, groups and geometry.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class InfoCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(
            paramLabel = "RECORDING",
            arity = "1..*",
            description = "A file or directory, or several that form one recording.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    RecordingOptions recordingOptions;

    @Override
    public void run() {
        Recording recording =
                Recordings.open(paths, recordingOptions.toReadOptions().anyBand(true));
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(Json.write(RecordingSummary.of(recording)));
            return;
        }
        Origin origin = recording.origin();
        Probe probe = recording.probe();
        OptionalDouble gain = recording.uvPerCount();
        out.println("Format     " + origin.format());
        out.println("Channels   " + recording.channels() + ", of which "
                + probe.contacts().size() + " may be neural");
        out.println("Rate       " + Text.formatNumber(recording.rateHz()) + " Hz");
        out.println("Length     " + recording.samples() + " samples, "
                + Text.formatNumber(recording.samples() / recording.rateHz()) + " s"
                + (origin.segments().size() > 1 ? ", in " + origin.segments().size() + " segments" : ""));
        out.println(
                "Gain       " + (gain.isPresent() ? Text.formatNumber(gain.getAsDouble()) + " uV a count" : "unknown"));
        out.println("Started    " + Objects.toString(origin.startTime(), "unknown"));
        out.println("Positions  " + (probe.located() ? "known" : "unknown"));
        probe.channelsByGroup()
                .forEach((group, channels) -> out.printf("Group %-4d %s%n", group, ChannelList.format(channels)));
        origin.notes().forEach(note -> out.println("Note: " + note));
    }
}
