package org.spikesort.io;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.spikesort.io.check.BandCheck;
import org.spikesort.io.check.LayoutCheck;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.source.FileSamples;
import org.spikesort.io.source.RecordingConcatenator;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.Text;

/** Opens a recording in any of the supported formats. */
public final class Recordings {
    private Recordings() {}

    /** Opens a self-describing file or directory. */
    public static Recording open(Path path) {
        return open(path, new ReadOptions());
    }

    /** Opens a file or directory with the given {@code options}. */
    public static Recording open(Path path, ReadOptions options) {
        return open(List.of(path), options);
    }

    /**
     * Opens {@code paths} as one recording, concatenated in the given order. Single-channel files are stacked as
     * channels instead.
     *
     * @throws BadInputException if a path cannot be read, or if its samples contradict their stated layout
     */
    public static Recording open(List<Path> paths, ReadOptions options) {
        try {
            List<StoredRecording> parts = new ArrayList<>();
            if (paths.size() > 1 && paths.stream().allMatch(Formats::isChannelFile)) {
                List<Path> files = paths.stream()
                        .distinct()
                        .sorted(FileNames.NATURAL_ORDER)
                        .toList();
                parts.add(validatePart(
                        Formats.openChannels(FileNames.getParentDirectory(files.get(0)), files, options), options));
            } else {
                for (Path path : paths) {
                    parts.add(validatePart(Formats.open(path, options), options));
                }
            }
            StoredRecording recording = RecordingConcatenator.concatenate(parts);
            if (options.uvPerCount != null) {
                recording = recording.withGain(options.uvPerCount);
            }
            recording = Exclusions.apply(ProbeOverrides.apply(recording, options), options);
            return options.anyBand
                    ? recording
                    : applyValidationWarning(recording, BandCheck.findWarning(recording), options);
        } catch (InvalidPathException e) {
            throw new BadInputException(
                    "A header names the invalid path " + Text.quote(e.getInput()) + ". Correct the header.", e);
        }
    }

    /** Checks the samples of a raw {@code part} against its layout, or {@code options} against any other's header. */
    private static StoredRecording validatePart(StoredRecording part, ReadOptions options) {
        String file = part.origin().segments().get(0).file();
        if (RawReader.isRawRecording(part) && part.source() instanceof FileSamples samples) {
            return applyValidationWarning(part, LayoutCheck.findWarning(samples), options);
        }
        String contradiction = "";
        if (options.channelCount != null && options.channelCount != part.channels()) {
            contradiction = "it has " + part.channels() + " channels. Leave --n-channels out";
        } else if (options.rateHz != null && Math.abs(options.rateHz / part.rateHz() - 1) > 1e-3) {
            contradiction = "its rate is " + Text.formatNumber(part.rateHz()) + " Hz. Leave --rate out";
        } else if (options.headerBytes != 0) {
            contradiction = "where its samples begin. Leave --header-bytes out";
        } else if (options.sampleType != null
                && part.source() instanceof FileSamples samples
                && samples.encoding().type().bytes() != options.sampleType.bytes()) {
            contradiction = "its samples are " + samples.encoding().type() + ". Leave --dtype out";
        }
        if (!contradiction.isEmpty()) {
            throw new BadInputException(
                    "The header of " + file + " says " + contradiction + ": that flag is for raw files.");
        }
        return part;
    }

    /** Throws {@code warning} if it is present or, with {@code --force}, records it as a note. */
    private static StoredRecording applyValidationWarning(
            StoredRecording recording, Optional<String> warning, ReadOptions options) {
        if (warning.isPresent() && !options.force) {
            throw new BadInputException(warning.get() + " If you are sure, pass --force.");
        }
        return recording.withNotes(warning.stream().toList());
    }
}
