/**
 * The input buffer ({@code SlidingWindowRecording}) and the timing parameters of online sorting.
 */
package org.spikesort.sorter.streaming;
