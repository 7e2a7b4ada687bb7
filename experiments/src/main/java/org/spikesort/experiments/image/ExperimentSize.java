package org.spikesort.experiments.image;

/**
 * The problem size of an image experiment.
 *
 * @param side the side length of a patch, in pixels
 * @param patches the number of training patches
 */
record ExperimentSize(int side, int patches, int elements, int iterations) {}
