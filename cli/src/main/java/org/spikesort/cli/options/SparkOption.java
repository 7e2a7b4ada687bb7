package org.spikesort.cli.options;

import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.ClusterRunnerProvider;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import picocli.CommandLine.Option;

/** The {@code --spark} option. The launcher also checks for it, to add the Spark module to the class path. */
public final class SparkOption {
    @Option(
            names = "--spark",
            paramLabel = "MASTER",
            description = "Run on Apache Spark, with the same result: local[N], spark://HOST:PORT, or submit.")
    @Nullable
    String master;

    /** Returns a Spark runner if {@code --spark} is given, and otherwise {@code local}. */
    public Runner selectRunner(Runner local) {
        if (master == null) {
            return local;
        }
        return ServiceLoader.load(ClusterRunnerProvider.class)
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "--spark needs the Spark module. Start the command with bin/spikesort, or with spark-submit."))
                .connect(master, local);
    }
}
