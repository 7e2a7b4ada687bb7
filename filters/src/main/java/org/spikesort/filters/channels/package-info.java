/**
 * Channel classification from the raw signal. {@link org.spikesort.filters.channels.ChannelClassifier} assigns a
 * {@link org.spikesort.filters.channels.ChannelType} to each channel: extracellular, intracellular, a current
 * monitor, a copy or faulty.
 */
package org.spikesort.filters.channels;
