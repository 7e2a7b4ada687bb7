/**
 * Motion estimation and correction. {@link org.spikesort.filters.drift.Registration} estimates a {@link
 * org.spikesort.filters.drift.Drift} from peak locations, and {@link org.spikesort.filters.drift.Kriging} turns it
 * into a spatial filter.
 */
package org.spikesort.filters.drift;
