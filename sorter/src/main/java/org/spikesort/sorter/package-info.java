/**
 * Entry points of the sorter: {@code Sorter}, {@code Settings}, {@code Journal}, {@code SortModel} and {@code
 * LiveSorter}. {@code Pipeline} derives the options of each stage from the settings and {@code SorterParameters}.
 * The stages are in subpackages, which never depend on this package.
 */
package org.spikesort.sorter;
