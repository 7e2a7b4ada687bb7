package org.spikesort.jobs;

import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.model.ModelFile;
import org.spikesort.report.Results;
import org.spikesort.sorter.Journal;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.Sorter;

/**
 * Sorts a recording into a result directory. A {@link Journal} next to the directory lets an interrupted job resume.
 */
public record SortJob(Settings settings, Results results) implements Serializable {
    /** The sorting that was written, and the number of tiles that were replayed from an earlier job. */
    public record Done(Sorting sorting, int resumedTiles) {}

    /**
     * Validates the output paths, sorts {@code recording} and writes the results.
     *
     * @param modelFile the file to save the learned model in, or null to save none
     */
    public Done run(Recording recording, Path directory, @Nullable Path modelFile, Runner runner, Progress progress) {
        results.check(directory, recording);
        if (modelFile != null) {
            ModelFile.checkTarget(modelFile, directory, results.overwrite());
        }
        try (Journal journal = Journal.beside(directory, recording, settings)) {
            Sorting sorting;
            if (modelFile == null) {
                sorting = Sorter.sort(recording, settings, runner, progress, journal);
                results.write(sorting, directory, runner, progress);
            } else {
                Sorter.Learned learned = Sorter.learn(recording, settings, runner, progress, journal);
                sorting = learned.sorting();
                results.write(sorting, directory, runner, progress);
                learned.model().save(modelFile);
            }
            journal.delete();
            return new Done(sorting, journal.resumedTiles());
        }
    }
}
