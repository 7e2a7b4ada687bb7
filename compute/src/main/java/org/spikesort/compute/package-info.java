/**
 * Parallel execution and progress reporting. {@link org.spikesort.compute.Runner} runs tasks with a deterministic
 * result order, and {@link org.spikesort.compute.Progress} receives their progress.
 */
package org.spikesort.compute;
