package org.spikesort.io.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Spikes;
import org.spikesort.io.Timeline;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.nwb.NwbWriter;

/** Writes the result directory of a sorting atomically, and reads its spikes. */
public final class ResultFolder {
    private static final String SPIKES_FILE = "spikes.csv";

    private ResultFolder() {}

    /** Returns the default result directory of {@code recording}: its sibling {@code <stem>.sorted}. */
    public static Path beside(Path recording) {
        Path path = Files.isDirectory(recording) ? recording.toAbsolutePath().normalize() : recording;
        return path.resolveSibling(
                (Files.isDirectory(path) ? FileNames.getName(path) : FileNames.getStem(path)) + ".sorted");
    }

    /** Rejects a {@code directory} that {@link #write} would reject, so that the error precedes the sorting. */
    public static void check(Path directory, Recording recording, boolean overwrite) {
        try {
            if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
                OverwritePolicy.checkReplaceable(directory, recording, overwrite);
            }
            AtomicOutput.requireWritableDirectory(resolveTarget(directory), "Choose another directory with --out.");
        } catch (IOException e) {
            throw BadInputException.unreadable(directory, e);
        }
    }

    /** Returns the real path of {@code directory} if it exists, so that a symbolic link's target is replaced. */
    private static Path resolveTarget(Path directory) {
        try {
            return Files.exists(directory) ? directory.toRealPath() : directory;
        } catch (IOException e) {
            throw BadInputException.unreadable(directory, e);
        }
    }

    /** Writes the CSV files, the NWB file and {@code run.json}. */
    public static void write(Sorting sorting, Path directory, boolean overwrite) {
        write(sorting, directory, overwrite, path -> NwbWriter.write(sorting, path.resolve(NwbWriter.FILE)));
    }

    /**
     * Writes the CSV files and {@code run.json}. If they replace an earlier result, the files in {@code directory} that
     * spikesort did not write are preserved.
     *
     * @param extra writes additional files to the temporary directory, before it is renamed
     */
    public static void write(Sorting sorting, Path directory, boolean overwrite, AtomicOutput.ContentWriter extra) {
        check(directory, sorting.recording(), overwrite);
        Path target = resolveTarget(directory);
        AtomicOutput.write(target, path -> {
            long start = System.nanoTime();
            Files.createDirectory(path);
            Timeline timeline = new Timeline(sorting.recording());
            ResultTables.writeSpikes(sorting.spikes(), "unit", timeline, path.resolve(SPIKES_FILE));
            ResultTables.writeSpikes(sorting.background(), "element", timeline, path.resolve("background.csv"));
            ResultTables.writeUnits(sorting, path.resolve("units.csv"));
            ResultTables.writeSegments(sorting.recording().origin().segments(), timeline, path.resolve("segments.csv"));
            if (!sorting.motion().isEmpty()) {
                ResultTables.writeMotion(
                        sorting.motion(), timeline, sorting.recording().rateHz(), path.resolve("motion.csv"));
            }
            extra.writeTo(path);
            RunFile.write(sorting, path, (System.nanoTime() - start) * 1e-9);
            // Check again, since a concurrent run may have written the directory.
            check(directory, sorting.recording(), overwrite);
            OverwritePolicy.copyUserFiles(target, path);
        });
    }

    /** Reads the spikes of the result in {@code directory}, in time order. */
    public static Spikes readSpikes(Path directory) {
        return ResultTables.readSpikes(directory.resolve(SPIKES_FILE));
    }
}
