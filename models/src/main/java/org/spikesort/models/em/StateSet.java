package org.spikesort.models.em;

import java.io.Serializable;

/** Specifies which states a model sums over, and creates a {@link StateSearch} for each thread. */
public interface StateSet extends Serializable {
    /** Every state: exact EM, for small models only. */
    StateSet ALL = temperature -> new ExactSearch();

    /** Creates a search for a posterior that will be raised to {@code 1 / (1 + temperature)}. */
    StateSearch newSearch(double temperature);

    /** Returns the maximum number of active elements in a state (gamma). */
    default int maxActive() {
        return Integer.MAX_VALUE;
    }
}
