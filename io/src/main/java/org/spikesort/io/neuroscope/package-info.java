/**
 * NeuroScope and NeuroSuite files. {@link NeuroscopeXml} describes a {@code .dat} recording, which {@link DatWriter}
 * and {@link DatConverter} write. {@link NeurosuiteWriter} writes sorted spikes, and {@link NeurosuiteSpikes} reads
 * them.
 */
package org.spikesort.io.neuroscope;
