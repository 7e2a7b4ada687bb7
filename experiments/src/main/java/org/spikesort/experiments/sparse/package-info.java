/**
 * Sparse models on any array, and the experiments on bars and digits. The entry points are {@code ModelFit},
 * {@code ModelUse} and {@code SavedModel}.
 */
package org.spikesort.experiments.sparse;
