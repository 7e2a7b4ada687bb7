/**
 * Convolutional iDSC, the model of the default sorter. {@link ConvolutionalIdsc} learns templates and infers spikes;
 * {@link PriorAdaptation} fits a saved dictionary to another recording.
 *
 * <p>Each package uses only those after it: {@code sequence}, {@code learning}, {@code similarity}, {@code inference},
 * {@code dictionary}, {@code template}, {@code parameters}.
 */
package org.spikesort.models.sequence;
