/**
 * The commands for data other than recordings ({@code model}, {@code image}, {@code audio}, {@code dgae} and
 * {@code bds}), and {@code experiment}.
 */
package org.spikesort.cli.models;
