package org.spikesort.sorter.idsc;

import org.jspecify.annotations.Nullable;

/** A sequence of records from which an interrupted {@link InferencePass} resumes. */
public interface TileJournal {
    /** Returns whether records of an earlier run may follow. */
    boolean isReplaying();

    /** Continues to replay if the earlier run's next record equals {@code record}; otherwise appends {@code record}. */
    void confirmRecord(byte[] record);

    /** Returns the earlier run's next record, or null if there is none. */
    byte @Nullable [] replayRecord();

    /** Appends {@code record}, discarding the earlier run's records from the current position. */
    void appendRecord(byte[] record);
}
