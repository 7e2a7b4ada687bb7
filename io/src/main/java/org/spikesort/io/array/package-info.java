/**
 * Array files: NumPy's {@code .npy}, MountainSort's {@code .mda} and MNIST's IDX. {@code ArrayReader} opens them as
 * recordings, {@code MatrixReader} and {@code SequenceReader} read training data, and {@code NpyWriter} writes arrays.
 */
package org.spikesort.io.array;
