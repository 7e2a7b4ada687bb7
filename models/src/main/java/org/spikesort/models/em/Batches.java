package org.spikesort.models.em;

import java.util.List;
import org.spikesort.compute.Broadcastable;

/** Training data in batches, each loaded inside the task that uses it. The batches may differ between iterations. */
public interface Batches<B> extends Broadcastable {
    /** Returns the number of batches in an iteration, at least 1. */
    int getBatchCount(IterationSettings settings);

    /** Returns the batch at {@code index}. It must be a pure function, since any thread may call it. */
    B getBatch(IterationSettings settings, int index);

    /** Wraps batches that are the same in every iteration. */
    static <B> Batches<B> of(List<B> batches) {
        return new InMemory<>(List.copyOf(batches));
    }

    /** Batches held in memory. */
    record InMemory<B>(List<B> batches) implements Batches<B> {
        @Override
        public int getBatchCount(IterationSettings settings) {
            return batches.size();
        }

        @Override
        public B getBatch(IterationSettings settings, int index) {
            return batches.get(index);
        }
    }
}
