/**
 * The {@code spikesort} command. {@code Main} registers the subcommands of the subpackages and maps exceptions to exit
 * statuses. The subpackages do not depend on this package.
 */
package org.spikesort.cli;
