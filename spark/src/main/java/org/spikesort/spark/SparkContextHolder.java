package org.spikesort.spark;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.spikesort.io.BadInputException;

/** Starts a Spark context in the background while the driver works. Spark stops the context when the JVM exits. */
final class SparkContextHolder {
    /** The timeout for a standalone master and its workers. Other cluster managers may queue a job indefinitely. */
    private static final int WORKER_TIMEOUT_SECONDS = Integer.getInteger("spikesort.sparkWaitSeconds", 40);

    private final SparkConf conf;
    private final boolean standalone;
    private final FutureTask<JavaSparkContext> contextFuture;
    private long lastWorkerSeenNanos = System.nanoTime();

    SparkContextHolder(SparkConf conf) {
        this.conf = conf;
        standalone = getMaster().startsWith("spark:");
        contextFuture = new FutureTask<>(() -> new JavaSparkContext(conf));
        Thread thread = new Thread(contextFuture, "spikesort-spark-start");
        thread.setDaemon(true);
        thread.start();
    }

    String getMaster() {
        return conf.get("spark.master");
    }

    JavaSparkContext getContext() {
        try {
            return standalone ? contextFuture.get(WORKER_TIMEOUT_SECONDS, TimeUnit.SECONDS) : contextFuture.get();
        } catch (TimeoutException e) {
            throw new BadInputException(
                    getMaster() + " does not answer as a Spark master. Check the port, which is 7077"
                            + " by default, and that the cluster runs Spark "
                            + org.apache.spark.package$.MODULE$.SPARK_VERSION()
                            + ". Set SPARK_HOME to use another version.",
                    e);
        } catch (ExecutionException e) {
            throw new BadInputException("Spark cannot start on " + getMaster() + ": " + e.getCause(), e);
        } catch (InterruptedException e) {
            throw restoreInterruptAndCreateException();
        }
    }

    static CancellationException restoreInterruptAndCreateException() {
        Thread.currentThread().interrupt();
        return new CancellationException("interrupted");
    }

    /** Restarts the worker timeout. */
    void resetWorkerTimeout() {
        lastWorkerSeenNanos = System.nanoTime();
    }

    /** Throws if a standalone cluster has had no executor for longer than the worker timeout. */
    void checkWorkerTimeout() {
        // The driver is listed too.
        if (!standalone || getContext().sc().getExecutorMemoryStatus().size() > 1) {
            resetWorkerTimeout();
        } else if (System.nanoTime() - lastWorkerSeenNanos > TimeUnit.SECONDS.toNanos(WORKER_TIMEOUT_SECONDS)) {
            throw new BadInputException(
                    "No worker of " + getMaster() + " has taken the job for " + WORKER_TIMEOUT_SECONDS
                            + " s. Check that one runs, can reach this machine, and has a core and "
                            + conf.get("spark.executor.memory")
                            + " of memory free. To ask for less, set SPIKESORT_JAVA_OPTS=-Dspark.executor.memory=2g.");
        }
    }
}
