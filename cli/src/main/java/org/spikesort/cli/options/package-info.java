/** Picocli mixins for the options that several commands share, and their conversion to library settings. */
package org.spikesort.cli.options;
