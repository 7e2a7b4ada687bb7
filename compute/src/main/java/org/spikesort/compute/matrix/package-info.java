/**
 * Strided single-precision {@link org.spikesort.compute.matrix.Matrix} views, and their blocked multiplication in
 * {@link org.spikesort.compute.matrix.MatrixMultiply}.
 */
package org.spikesort.compute.matrix;
