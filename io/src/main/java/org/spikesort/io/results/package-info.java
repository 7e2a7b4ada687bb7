/**
 * The result directory. {@link ResultFolder} writes it atomically, with the CSV files of {@link ResultTables} and the
 * {@code run.json} of {@link RunFile}.
 */
package org.spikesort.io.results;
