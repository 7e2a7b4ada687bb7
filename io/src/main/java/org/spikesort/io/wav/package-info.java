/** Reads uncompressed {@code .wav} files. The entry point is {@link WavReader}. */
package org.spikesort.io.wav;
