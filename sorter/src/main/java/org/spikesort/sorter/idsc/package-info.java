/**
 * The default method, convolutional iDSC. {@code IdscSorter} learns templates on a sample, infers every tile and
 * groups the templates into units.
 */
package org.spikesort.sorter.idsc;
