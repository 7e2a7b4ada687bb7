package org.spikesort.jobs;

import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.io.results.RunFile;
import org.spikesort.jobs.BatchRow.Status;

/**
 * Sorts many recordings independently. Finished recordings are skipped, and a failure does not stop the batch. A local
 * runner sorts them sequentially; on a cluster, each recording is one task.
 */
public record Batch(SortJob each) implements Serializable {
    private record Job(String name, Recording recording, String directory) implements Serializable {}

    /**
     * Returns one row per distinct recording, in the order of {@code paths}.
     *
     * @param out the parent directory of all results; if null, each result is written next to its recording
     * @param observer receives each row as soon as it is known
     */
    public List<BatchRow> run(
            List<Path> paths,
            ReadOptions options,
            @Nullable Path out,
            Runner runner,
            Progress progress,
            Consumer<BatchRow> observer) {
        List<Path> distinctPaths = paths.stream()
                .map(path -> path.toAbsolutePath().normalize())
                .distinct()
                .toList();
        List<Path> directories = resolveOutputDirectories(distinctPaths, out);
        Map<String, BatchRow> rows = new HashMap<>();
        Consumer<BatchRow> sink = observer.andThen(row -> rows.put(row.recording(), row));
        List<Job> jobs = new ArrayList<>();
        for (int i = 0; i < distinctPaths.size(); i++) {
            String name = distinctPaths.get(i).toString();
            Path directory = directories.get(i);
            try {
                if (directories.indexOf(directory) < i) {
                    throw new BadInputException("Its results would replace those of "
                            + distinctPaths.get(directories.indexOf(directory)) + ". Rename it.");
                }
                Job job = new Job(name, Recordings.open(distinctPaths.get(i), options), directory.toString());
                if (isFinished(job)) {
                    sink.accept(BatchRow.readFromResult(name, Status.SKIPPED, directory));
                } else {
                    each.results().check(directory, job.recording());
                    jobs.add(job);
                }
            } catch (RuntimeException e) {
                sink.accept(createFailureRow(name, directory.toString(), e));
            }
        }
        if (runner.equals(runner.local())) {
            jobs.forEach(job -> sink.accept(runJob(job, runner, progress)));
        } else {
            runner.run(
                    jobs.size(),
                    i -> runJob(jobs.get(i), Runner.threads(1), Progress.NONE),
                    row -> sink.accept(verifyResultVisible(row)));
        }
        return distinctPaths.stream().map(path -> rows.get(path.toString())).toList();
    }

    private static BatchRow verifyResultVisible(BatchRow row) {
        String message =
                "A worker wrote " + row.folder() + ", but this machine cannot see it. Choose a shared directory.";
        return row.status() != Status.SORTED || RunFile.existsIn(Path.of(row.folder()))
                ? row
                : createFailureRow(row.recording(), row.folder(), new BadInputException(message));
    }

    /** Under {@code out}, recordings of the same name keep as many parent directories as distinguish them. */
    private static List<Path> resolveOutputDirectories(List<Path> paths, @Nullable Path out) {
        List<Path> defaultDirectories = paths.stream().map(ResultFolder::beside).toList();
        if (out == null) {
            return defaultDirectories;
        }
        List<Path> directories = new ArrayList<>();
        for (Path directory : defaultDirectories) {
            int nameCount = 1;
            for (Path other : defaultDirectories) {
                while (!other.equals(directory)
                        && nameCount < directory.getNameCount()
                        && other.endsWith(getPathSuffix(directory, nameCount))) {
                    nameCount++;
                }
            }
            directories.add(out.toAbsolutePath().normalize().resolve(getPathSuffix(directory, nameCount)));
        }
        return List.copyOf(directories);
    }

    private static Path getPathSuffix(Path path, int nameCount) {
        return path.subpath(path.getNameCount() - nameCount, path.getNameCount());
    }

    /**
     * Returns whether the job's result exists. Rejects a different result in its directory unless overwriting is on.
     */
    private boolean isFinished(Job job) {
        Path directory = Path.of(job.directory());
        if (each.results().overwrite() || !RunFile.existsIn(directory)) {
            return false;
        }
        boolean defaultLocation = directory.equals(ResultFolder.beside(Path.of(job.name())));
        if (!RunFile.read(directory)
                        .matchesInput(job.recording(), each.settings().byName(), defaultLocation)
                || !each.results().areIn(directory)) {
            throw new BadInputException(
                    directory + " holds results of other input, settings or formats. Pass --overwrite"
                            + " to replace them, or choose another directory with --out.");
        }
        return true;
    }

    private BatchRow runJob(Job job, Runner runner, Progress progress) {
        Path directory = Path.of(job.directory());
        try {
            // A cluster repeats a task whose result was lost.
            if (!isFinished(job)) {
                Progress prefixedProgress = (stage, done, total) ->
                        progress.update(FileNames.getStem(directory) + ": " + stage, done, total);
                each.run(job.recording(), directory, null, runner, prefixedProgress);
            }
            return BatchRow.readFromResult(job.name(), Status.SORTED, directory);
        } catch (RuntimeException | OutOfMemoryError e) {
            return createFailureRow(job.name(), job.directory(), e);
        }
    }

    private static BatchRow createFailureRow(String name, String directory, Throwable cause) {
        boolean invalidInput = cause instanceof BadInputException;
        String message = invalidInput || cause instanceof UncheckedIOException
                ? String.valueOf(cause.getMessage())
                : cause.toString();
        return new BatchRow(name, invalidInput ? Status.REFUSED : Status.FAILED, directory, List.of(), message);
    }
}
