/** Reads Intan {@code .rhd} and {@code .rhs} recordings. The entry point is {@link IntanReader}. */
package org.spikesort.io.intan;
