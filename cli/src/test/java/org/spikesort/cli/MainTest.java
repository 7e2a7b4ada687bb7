package org.spikesort.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class MainTest {
    private final Shell shell = new Shell(Path.of(""));

    @Test
    void helpListsSortingThenValidationThenModelCommands() {
        String help = shell.run("--help");
        List<String> headingsAndCommands = Pattern.compile("(?m)^([A-Z].*:$|  [a-z]+ )")
                .matcher(help)
                .results()
                .map(match -> match.group().strip())
                .toList();
        assertEquals(
                "Spike sorting: run batch apply stream export convert info"
                        + " Validation: demo simulate validate henze"
                        + " Models for other data, and the papers' experiments: model image audio dgae bds experiment"
                        + " Shell: completion",
                String.join(" ", headingsAndCommands),
                help);
    }

    @Test
    void subcommandHelpListsOnlyItsOwnSubcommands() {
        String help = shell.run("bds --help");
        assertTrue(help.contains("Commands:") && help.contains("  infer "), help);
        assertFalse(help.contains("Spike sorting:"), help);
    }

    @Test
    void completionScriptCoversOtherCommands() {
        String script = shell.run("completion");
        assertTrue(script.contains("--save-model") && script.contains("--histories"));
    }

    @Test
    void suggestsCommandForMisspeltName() {
        shell.assertRejected("simulat", "simulate");
    }
}
