/**
 * The fixed-window methods: {@code ThesisMethod} on one channel, and {@code DscSorter} on a whitened group.
 */
package org.spikesort.sorter.thesis;
