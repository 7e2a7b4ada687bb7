/**
 * Sparse models of audio, and the speech experiments. The entry points are {@code AudioLearning}, {@code AudioEncoding}
 * and {@code AudioDenoising}; {@code Listener} is the saved model.
 */
package org.spikesort.experiments.audio;
