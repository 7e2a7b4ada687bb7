package org.spikesort.validation.intracellular;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.Sorting;
import org.spikesort.io.files.FileNames;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.scoring.SortedSpikes;

/** Sorts and scores the paired recordings of CRCNS hc-1 (Henze et al. 2009, doi:10.6080/K02Z13FP). */
public final class Henze {

    private Henze() {}

    /** The result of scoring one recording. */
    public sealed interface Outcome {}

    /** A score; {@code wires} lists the extracellular channels that were sorted. */
    public record Scored(List<Integer> wires, PairedScore paired) implements Outcome {}

    /** A recording that could not be scored; {@code reason} is a user-facing message. */
    public record Skipped(String reason) implements Outcome {}

    /** Lists the {@code .dat} files in {@code directory} and its subdirectories, sorted by name. */
    public static List<Path> recordings(Path directory) {
        if (!Files.isDirectory(directory)) {
            throw new BadInputException(directory + " is not a directory. Give the one into which hc-1 was unpacked.");
        }
        List<Path> datFiles = FileNames.listRecursively(directory).stream()
                .filter(file -> FileNames.getExtension(file).equals("dat") && Files.isRegularFile(file))
                .toList();
        if (datFiles.isEmpty()) {
            throw new BadInputException("There is no .dat file under " + directory
                    + ". Unpack hc-1's archives there, such as d5331.zip from crcns.org.");
        }
        return datFiles;
    }

    /** Sorts and scores the recording {@code dat}. Invalid input and I/O errors are returned as {@link Skipped}. */
    public static Outcome score(Path dat, Settings settings, Runner runner, Progress progress) {
        if (FileNames.findSibling(dat, "xml").isEmpty()) {
            return new Skipped("There is no " + FileNames.getStem(dat) + ".xml to give its channels and rate.");
        }
        try {
            Recording recording = Recordings.open(dat);
            IntracellularSpikes truth = IntracellularSpikes.find(recording, OptionalInt.empty());
            PairedScore.requireSpikes(truth);
            Sorting sorting = Sorter.sort(recording, settings, runner, progress);
            List<Integer> sortedChannels =
                    Arrays.stream(sorting.probe().channels()).boxed().toList();
            if (sortedChannels.contains(truth.channel())) {
                return new Skipped("Channel " + truth.channel() + " is intracellular but was sorted, so a score would"
                        + " mislead. Sort the recording with --channels.");
            }
            return new Scored(sortedChannels, PairedScore.of(truth, SortedSpikes.of(sorting)));
        } catch (BadInputException | UncheckedIOException e) {
            return new Skipped(String.valueOf(e.getMessage()));
        }
    }
}
