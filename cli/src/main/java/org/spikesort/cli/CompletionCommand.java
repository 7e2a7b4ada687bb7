package org.spikesort.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code spikesort completion}. Requires every other subcommand to be registered. */
@Command(description = "Print a script for Bash and Zsh that completes commands and flags.")
final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Override
    public void run() {
        spec.commandLine()
                .getOut()
                .print(AutoComplete.bash("spikesort", spec.root().commandLine()));
    }
}
