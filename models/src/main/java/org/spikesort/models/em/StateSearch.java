package org.spikesort.models.em;

/** Selects the states over which a data point's posterior is summed. Instances are not thread-safe. */
public interface StateSearch {
    /** Replaces the content of {@code posterior} with the distinct states found, including the silent state. */
    void search(Candidates candidates, Posterior posterior);
}
