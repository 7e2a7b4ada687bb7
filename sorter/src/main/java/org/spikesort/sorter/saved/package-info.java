/**
 * Saved models: {@code ChannelGroupModel} stores what was learned of a group, and {@code SavedModelSorter} applies
 * it to another recording.
 */
package org.spikesort.sorter.saved;
