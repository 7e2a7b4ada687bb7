/**
 * Reads Open Ephys recordings: {@link BinaryReader} the binary format, and {@link LegacyReader} {@code .continuous}
 * files.
 */
package org.spikesort.io.openephys;
