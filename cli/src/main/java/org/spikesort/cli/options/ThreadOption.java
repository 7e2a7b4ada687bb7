package org.spikesort.cli.options;

import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import picocli.CommandLine.Option;

/** The {@code --threads} option: the number of local worker threads. */
final class ThreadOption {
    private static final int MAX_THREADS = 1024;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Default: all cores. The result does not depend on it.")
    int threadCount = Runtime.getRuntime().availableProcessors();

    Runner createRunner() {
        if (threadCount < 1 || threadCount > MAX_THREADS) {
            throw new BadInputException("--threads cannot be " + threadCount + ". Give 1 to " + MAX_THREADS + ".");
        }
        return Runner.threads(threadCount);
    }
}
