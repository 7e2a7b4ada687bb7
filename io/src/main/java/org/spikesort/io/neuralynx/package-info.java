/** Reads Neuralynx {@code .ncs} recordings. The entry point is {@link NcsReader}. */
package org.spikesort.io.neuralynx;
