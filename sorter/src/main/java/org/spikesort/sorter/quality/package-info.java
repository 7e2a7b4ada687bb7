/**
 * Quality metrics and labels of units. The entry point is {@code QualityMetrics}.
 */
package org.spikesort.sorter.quality;
