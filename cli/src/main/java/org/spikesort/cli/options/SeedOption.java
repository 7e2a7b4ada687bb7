package org.spikesort.cli.options;

import picocli.CommandLine.Option;

/** The {@code --seed} option of the model commands. */
public final class SeedOption {
    @Option(names = "--seed", paramLabel = "N", description = "Random seed. Default: 0.")
    public long value;
}
