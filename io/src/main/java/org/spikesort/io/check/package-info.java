/**
 * Validation of a recording's samples against its description. {@code LayoutCheck} tests the sample type and channel
 * count of a raw file, and {@code BandCheck} tests for the spike band.
 */
package org.spikesort.io.check;
