/** Terminal output: progress ({@code ConsoleProgress}), sorting summaries, score reports and aligned tables. */
package org.spikesort.cli.console;
