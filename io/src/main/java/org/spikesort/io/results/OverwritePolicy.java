package org.spikesort.io.results;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.text.Json;

/** Decides whether results may replace an existing directory. Only earlier results are ever deleted. */
final class OverwritePolicy {
    /**
     * A file counts as edited if it was modified more than this after {@code run.json}. The tolerance allows for
     * copying.
     */
    private static final long EDIT_TOLERANCE_MILLIS = 10_000;

    private OverwritePolicy() {}

    /** Rejects the existing path {@code directory} if the results of {@code recording} must not replace it. */
    static void checkReplaceable(Path directory, Recording recording, boolean overwrite) throws IOException {
        if (!Files.isDirectory(directory)) {
            throw createRejection(directory, "exists already, and is not a directory");
        }
        Path realPath = directory.toRealPath();
        for (String input : recording.origin().files()) {
            Path file = Path.of(input);
            if (Files.exists(file)
                    && (file.toRealPath().startsWith(realPath)
                            || FileNames.getParentDirectory(file).toRealPath().startsWith(realPath))) {
                throw createRejection(directory, "holds the input " + input + ", so it is never replaced");
            }
        }
        if (!listEntries(realPath).isEmpty()) {
            if (!RunFile.existsIn(realPath)) {
                throw createRejection(
                        directory,
                        "exists already and was not written by spikesort, so even --overwrite does not replace it");
            } else if (!overwrite) {
                throw new BadInputException(directory + " already exists and holds results. Pass --overwrite to replace"
                        + " them, or choose another directory with --out.");
            }
            checkUncurated(directory, realPath);
        }
        if (Path.of("").toRealPath().startsWith(realPath)
                || !Files.getFileStore(realPath).equals(Files.getFileStore(FileNames.getParentDirectory(realPath)))) {
            throw createRejection(directory, "is the working directory or a mount point, so results cannot replace it");
        }
    }

    /**
     * Rejects {@code directory} if its phy or NeuroSuite files were curated, since sorting again cannot reproduce that
     * work.
     */
    private static void checkUncurated(Path directory, Path realPath) throws IOException {
        long written = Files.getLastModifiedTime(realPath.resolve(RunFile.NAME)).toMillis();
        for (Path subdirectory : List.of(realPath.resolve("phy"), realPath.resolve("neurosuite"))) {
            for (Path file : Files.isDirectory(subdirectory) ? FileNames.listEntries(subdirectory) : List.<Path>of()) {
                String name = FileNames.getName(file);
                if (name.equals("cluster_info.tsv")
                        || (name.matches("spike_clusters\\.npy|cluster_.*\\.tsv|.*\\.clu\\.\\d+")
                                && Files.getLastModifiedTime(file).toMillis() > written + EDIT_TOLERANCE_MILLIS)) {
                    throw new BadInputException(
                            directory.resolve(FileNames.getName(subdirectory)) + " has been curated, so even"
                                    + " --overwrite does not replace it. Move or delete it, or choose another directory with --out.");
                }
            }
        }
    }

    private static BadInputException createRejection(Path directory, String reason) {
        return new BadInputException(directory + " " + reason + ". Choose another directory with --out.");
    }

    /**
     * Copies the entries of {@code oldDirectory} that spikesort did not write to {@code newDirectory}, unless they
     * exist there.
     */
    static void copyUserFiles(Path oldDirectory, Path newDirectory) throws IOException {
        if (!Files.exists(oldDirectory.resolve(RunFile.NAME))) {
            return;
        }
        Set<String> added = listEntries(oldDirectory);
        added.removeAll(listEntries(newDirectory));
        for (Json written :
                Json.read(oldDirectory.resolve(RunFile.NAME)).get("files").asList()) {
            added.remove(written.asText());
        }
        for (String name : added) {
            try (Stream<Path> tree = Files.walk(oldDirectory.resolve(name))) {
                for (Path source : tree.toList()) {
                    Files.copy(
                            source,
                            newDirectory.resolve(oldDirectory.relativize(source)),
                            LinkOption.NOFOLLOW_LINKS,
                            StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
    }

    /** Returns the sorted names of the entries in {@code directory}, including hidden ones. */
    static Set<String> listEntries(Path directory) throws IOException {
        Set<String> names = new TreeSet<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> names.add(FileNames.getName(entry)));
        }
        return names;
    }
}
