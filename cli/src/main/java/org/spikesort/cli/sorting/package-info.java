/**
 * The sorting commands: {@code run}, {@code batch}, {@code apply}, {@code stream}, {@code export}, {@code convert} and
 * {@code info}.
 */
package org.spikesort.cli.sorting;
