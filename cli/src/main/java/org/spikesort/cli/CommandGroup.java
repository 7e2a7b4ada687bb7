package org.spikesort.cli;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Help;

/**
 * The subcommands that {@code spikesort --help} lists under one heading.
 *
 * @param commands the name and picocli class of each subcommand, in listing order
 */
record CommandGroup(String heading, List<Map.Entry<String, Class<?>>> commands) {
    /** The same for all groups, so that their descriptions are aligned. */
    private static final int NAME_COLUMN_WIDTH = 12;

    /** Formats the heading, and each subcommand's name and first description line. */
    String formatHelp(Help help) {
        int width = help.commandSpec().usageMessage().width();
        Help.TextTable table = Help.TextTable.forColumns(
                help.colorScheme(),
                new Help.Column(NAME_COLUMN_WIDTH, 2, Help.Column.Overflow.SPAN),
                new Help.Column(width - NAME_COLUMN_WIDTH, 2, Help.Column.Overflow.WRAP));
        for (Map.Entry<String, Class<?>> command : commands) {
            Help subcommand = Objects.requireNonNull(help.subcommands().get(command.getKey()));
            table.addRowValues(
                    subcommand.commandNamesText(", "),
                    help.colorScheme()
                            .text(subcommand.commandSpec().usageMessage().description()[0]));
        }
        return help.createHeading("%n%s:%n", heading) + table;
    }
}
