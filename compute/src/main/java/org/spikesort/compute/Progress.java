package org.spikesort.compute;

/** A listener for the progress of a long job. It is called on the thread that started the job. */
@FunctionalInterface
public interface Progress {
    /** Reports nothing. */
    Progress NONE = (stage, done, total) -> {};

    /** Reports that {@code done} of the {@code total} steps of {@code stage} are complete. Stages are sequential. */
    void update(String stage, long done, long total);
}
