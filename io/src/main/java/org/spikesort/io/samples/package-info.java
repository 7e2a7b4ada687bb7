/**
 * How samples are stored: the API types {@code SampleType} and {@code Encoding}, and the bounds in
 * {@code RecordingLimits}. This package depends on no other.
 */
package org.spikesort.io.samples;
