package org.spikesort.jobs;

import java.nio.file.Path;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.report.Results;
import org.spikesort.sorter.SortModel;

/** Sorts a recording with a saved model into a result directory, as {@code spikesort apply} does. */
public record ApplyJob(SortModel model, Results results) {
    /** Validates {@code directory}, sorts {@code recording}, writes the results and returns them. */
    public Sorting run(Recording recording, Path directory, Runner runner, Progress progress) {
        results.check(directory, recording);
        Sorting sorting = model.apply(recording, runner, progress);
        results.write(sorting, directory, runner, progress);
        return sorting;
    }
}
