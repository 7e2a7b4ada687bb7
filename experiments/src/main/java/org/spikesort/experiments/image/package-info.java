/** Sparse models of image patches ({@code ImageLearning}), and the experiments on photographs. */
package org.spikesort.experiments.image;
