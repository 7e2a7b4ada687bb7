/**
 * Benchmarks. {@link org.spikesort.benchmarks.Timings} times whole sorts and {@link
 * org.spikesort.benchmarks.KernelBenchmarks} the kernels; the Python scripts of this module call the other main
 * classes.
 */
package org.spikesort.benchmarks;
