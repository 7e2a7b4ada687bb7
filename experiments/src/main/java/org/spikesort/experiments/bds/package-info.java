/**
 * Bilinear dynamical systems on sequences, and their experiments. The entry points are {@code BdsFit}, {@code BdsUse}
 * and {@code SavedBds}.
 */
package org.spikesort.experiments.bds;
