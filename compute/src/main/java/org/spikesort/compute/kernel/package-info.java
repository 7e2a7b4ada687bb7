/**
 * Scalar and SIMD loops with bit-identical results. {@link org.spikesort.compute.kernel.Kernels#BEST} is the
 * implementation for this JVM, and {@link org.spikesort.compute.kernel.Int16Converter} converts stored samples.
 */
package org.spikesort.compute.kernel;
