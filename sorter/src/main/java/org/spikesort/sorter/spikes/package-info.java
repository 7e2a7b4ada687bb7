/**
 * Immutable spike trains ({@code SpikeTrain}) and their unit assignments ({@code AssignedTrain}), common to all
 * methods.
 */
package org.spikesort.sorter.spikes;
