/**
 * The container format of all saved models. {@code ModelFile} reads and writes JSON metadata with named arrays.
 */
package org.spikesort.io.model;
