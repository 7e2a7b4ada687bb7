/**
 * Neurodata Without Borders (NWB) files. {@link NwbReader} opens a recording, and {@link NwbWriter} writes a sorting
 * with optional {@link Metadata}. The other classes implement the HDF5 features that jhdf lacks.
 */
package org.spikesort.io.nwb;
