/**
 * Import of a curated phy directory. The entry point is {@code PhyImporter}.
 */
package org.spikesort.sorter.curation;
