package org.spikesort.cli.options;

import org.spikesort.compute.Runner;
import picocli.CommandLine.Mixin;

/** The options that select the {@link Runner}: local threads or Spark. */
public final class RunnerOptions {
    @Mixin
    ThreadOption threads;

    @Mixin
    SparkOption spark;

    public Runner createRunner() {
        return spark.selectRunner(threads.createRunner());
    }
}
