/**
 * Random access to stored samples. A format reader describes its files as {@code Samples} (one file layout, or sources
 * that are concatenated, stacked or scaled) and returns them as a {@code StoredRecording}.
 */
package org.spikesort.io.source;
