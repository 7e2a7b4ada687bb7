package org.spikesort.io.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.FileUtils;
import org.spikesort.io.BadInputException;

/** Writes a file or directory under a temporary name and then renames it, so that no partial output is visible. */
public final class AtomicOutput {
    /**
     * The temporary paths in use. Its lock is held while renaming, so that shutdown cannot fall between two renames.
     */
    private static final Set<Path> TEMPORARY_PATHS = new HashSet<>();

    private static boolean shuttingDown;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(AtomicOutput::deleteTemporaryPaths));
    }

    private AtomicOutput() {}

    /** Writes a file or directory to the given path. */
    @FunctionalInterface
    public interface ContentWriter {
        void writeTo(Path path) throws IOException;
    }

    /** Rejects a {@code path} that exists. */
    public static void requireNew(Path path) {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new BadInputException(
                    path + " exists already. Choose another name, or pass --overwrite to replace it.");
        }
    }

    /** Rejects an {@code output} that is the same file as one of {@code inputs}, under any name. */
    public static void requireNotInput(Path output, List<Path> inputs) {
        for (Path input : inputs) {
            try {
                if (Files.exists(output) && Files.exists(input) && Files.isSameFile(output, input)) {
                    throw new BadInputException(
                            output + " would replace the input " + input + ". Choose another name.");
                }
            } catch (IOException e) {
                throw BadInputException.unreadable(input, e);
            }
        }
    }

    /**
     * Rejects an output {@code file} that is one of {@code inputs}, is a directory, cannot be created, or exists while
     * {@code overwrite} is false.
     */
    public static void requireWritableFile(Path file, boolean overwrite, List<Path> inputs) {
        requireNotInput(file, inputs);
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + " is a directory. Give the name of a file.");
        } else if (!overwrite) {
            requireNew(file);
        }
        requireWritableDirectory(file, "Choose another path.");
    }

    /** Rejects a {@code path} whose parent directory is not writable and cannot be created. */
    public static void requireWritableDirectory(Path path, String remedy) {
        Path parent = FileNames.findExistingAncestor(path);
        if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
            throw new BadInputException(
                    path + " cannot be made, as " + parent + " is not a directory that can be written to. " + remedy);
        }
    }

    /**
     * Has {@code content} write a file or directory, which then replaces {@code target}. If writing fails or the JVM
     * shuts down, {@code target} is unchanged.
     */
    public static void write(Path target, ContentWriter content) {
        Path absolute = target.toAbsolutePath();
        Path temporary = createSiblingPath(absolute, ".partial");
        try {
            registerTemporary(temporary);
            content.writeTo(temporary);
            replaceTarget(absolute, temporary);
        } catch (IOException e) {
            throw createWriteError(target, e);
        } catch (UncheckedIOException e) {
            throw createWriteError(target, Objects.requireNonNull(e.getCause()));
        } finally {
            synchronized (TEMPORARY_PATHS) {
                deleteQuietly(temporary);
                TEMPORARY_PATHS.remove(temporary);
            }
        }
    }

    /**
     * Registers {@code temporary} and creates its parent directories. This fails during shutdown, because it could
     * recreate a temporary directory that the shutdown hook has just deleted.
     */
    private static void registerTemporary(Path temporary) throws IOException {
        synchronized (TEMPORARY_PATHS) {
            requireRunning();
            TEMPORARY_PATHS.add(temporary);
            Files.createDirectories(temporary.resolveSibling("."));
        }
    }

    private static void requireRunning() throws IOException {
        if (shuttingDown) {
            throw new IOException("stopped");
        }
    }

    private static UncheckedIOException createWriteError(Path target, IOException cause) {
        return new UncheckedIOException(
                "Cannot write " + target + " (" + cause.getMessage()
                        + "). Check the free space and the permissions there.",
                cause);
    }

    private static void replaceTarget(Path target, Path temporary) throws IOException {
        synchronized (TEMPORARY_PATHS) {
            requireRunning();
            if (!Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS) || !Files.isDirectory(temporary)) {
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
                return;
            }
            Path backup = Files.move(target, createSiblingPath(target, ".old"), StandardCopyOption.ATOMIC_MOVE);
            try {
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                Files.move(backup, target, StandardCopyOption.ATOMIC_MOVE);
                throw e;
            }
            deleteQuietly(backup);
        }
    }

    private static Path createSiblingPath(Path target, String suffix) {
        long randomId = ThreadLocalRandom.current().nextLong();
        return target.resolveSibling(".spikesort-" + Long.toHexString(randomId) + suffix);
    }

    private static void deleteTemporaryPaths() {
        synchronized (TEMPORARY_PATHS) {
            shuttingDown = true;
            for (Path path : TEMPORARY_PATHS) {
                // Rename first: the writer is still running, and could add a file during the deletion.
                Path renamed = createSiblingPath(path, ".abandoned");
                deleteQuietly(path.toFile().renameTo(renamed.toFile()) ? renamed : path);
            }
        }
    }

    /** Deletes a file or directory tree, ignoring errors and following no symbolic link. */
    private static void deleteQuietly(Path path) {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            FileUtils.deleteQuietly(path.toFile());
        }
    }
}
