/**
 * From assigned spike trains to a {@code Sorting}: merging, filtering and measuring units. The entry point is
 * {@code SortingBuilder}.
 */
package org.spikesort.sorter.units;
