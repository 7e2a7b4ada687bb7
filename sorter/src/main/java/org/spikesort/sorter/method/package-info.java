/**
 * The interface of the three sorting methods, {@code SortingMethod}, and its result, {@code GroupSorting}.
 */
package org.spikesort.sorter.method;
