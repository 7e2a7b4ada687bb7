package org.spikesort.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.spikesort.compute.Broadcastable;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/**
 * Runs tasks as one Spark job. The task is broadcast, and results are passed on in order as they arrive. Spark reruns
 * the partitions of a lost worker, which gives the same results, since tasks are pure.
 */
final class SparkRunner implements Runner {
    private static final Logger LOG = LoggerFactory.getLogger(SparkRunner.class);

    /** Enough partitions for each core to balance the load, and few enough to keep the scheduling overhead low. */
    private static final int PARTITIONS_PER_CORE = 32;

    private static final int MAX_TASKS_PER_PARTITION = 64;

    private final SparkContextHolder contextHolder;
    private final Runner local;

    /** The broadcasts of the {@link Broadcastable} parts of the last task that had any. */
    private IdentityHashMap<Broadcastable, Broadcast<SerialisedValue>> cachedBroadcasts = new IdentityHashMap<>();

    private long jobCount;
    private long taskCount;
    private long sentBytes;
    private long returnedBytes;

    SparkRunner(SparkContextHolder contextHolder, Runner local) {
        this.contextHolder = contextHolder;
        this.local = local;
    }

    @Override
    public <R> void run(int count, Task<R> task, Consumer<? super R> sink) {
        if (count == 0) {
            return;
        }
        jobCount++;
        taskCount += count;
        JavaSparkContext spark = contextHolder.getContext();
        long[] initialByteCounts = {sentBytes, returnedBytes};
        int tasksPerPartition =
                Math.clamp(count / PARTITIONS_PER_CORE / spark.defaultParallelism(), 1, MAX_TASKS_PER_PARTITION);
        List<Integer> partitions = IntStream.range(0, Math.ceilDiv(count, tasksPerPartition))
                .boxed()
                .toList();
        Broadcast<SerialisedValue> taskBroadcast = broadcastValue(serialiseTask(task));
        BlockingQueue<Map.Entry<Integer, SerialisedValue>> arrivals = new LinkedBlockingQueue<>();
        SimpleFutureAction<Boolean> job = spark.sc()
                .submitJob(
                        spark.parallelize(partitions, partitions.size()).rdd(),
                        new PartitionTask(taskBroadcast, tasksPerPartition, count),
                        CollectionConverters.asScala(List.<Object>copyOf(partitions))
                                .toSeq(),
                        (partition, results) -> {
                            arrivals.add(Map.entry((Integer) partition, results));
                            return BoxedUnit.UNIT;
                        },
                        () -> true);
        try {
            contextHolder.resetWorkerTimeout();
            Map<Integer, List<R>> pendingResults = new HashMap<>();
            for (int partition : partitions) {
                while (!pendingResults.containsKey(partition)) {
                    Map.Entry<Integer, SerialisedValue> arrival = awaitResult(arrivals, job);
                    pendingResults.put(arrival.getKey(), deserialiseResults(arrival.getValue()));
                }
                pendingResults.remove(partition).forEach(sink);
            }
            taskBroadcast.destroy();
            LOG.info(
                    "{} tasks: {} bytes broadcast, {} returned",
                    count,
                    sentBytes - initialByteCounts[0],
                    returnedBytes - initialByteCounts[1]);
        } catch (RuntimeException e) {
            job.cancel(Option.empty());
            throw e;
        }
    }

    private SerialisedValue serialiseTask(Task<?> task) {
        IdentityHashMap<Broadcastable, Broadcast<SerialisedValue>> used = new IdentityHashMap<>();
        SerialisedValue serialised = new SerialisedValue(
                task,
                part -> used.computeIfAbsent(
                        part,
                        key -> cachedBroadcasts.containsKey(key)
                                ? cachedBroadcasts.remove(key)
                                : broadcastValue(new SerialisedValue(key))));
        if (!used.isEmpty()) {
            cachedBroadcasts.values().forEach(Broadcast::destroy);
            cachedBroadcasts = used;
        }
        return serialised;
    }

    private Broadcast<SerialisedValue> broadcastValue(SerialisedValue serialised) {
        sentBytes += serialised.getByteCount();
        return contextHolder.getContext().broadcast(serialised);
    }

    private <T> T awaitResult(BlockingQueue<T> arrivals, SimpleFutureAction<?> job) {
        try {
            while (true) {
                T arrival = arrivals.poll(1, TimeUnit.SECONDS);
                if (arrival != null) {
                    return arrival;
                } else if (job.isCompleted() && job.value().get().isFailure()) {
                    Throwable cause = job.value().get().failed().get();
                    String reason = String.valueOf(cause.getMessage())
                            .lines()
                            .findFirst()
                            .orElse("");
                    throw new UncheckedIOException(
                            "The Spark job failed: " + reason
                                    + ". For its log, set SPIKESORT_JAVA_OPTS=-Dspikesort.log=warn.",
                            new IOException(cause));
                }
                contextHolder.checkWorkerTimeout();
            }
        } catch (InterruptedException e) {
            throw SparkContextHolder.restoreInterruptAndCreateException();
        }
    }

    @SuppressWarnings("unchecked")
    private <R> List<R> deserialiseResults(SerialisedValue serialised) {
        returnedBytes += serialised.getByteCount();
        if (serialised.getContent() instanceof PartitionTask.InputError error) {
            throw new BadInputException("On the Spark worker " + error.host() + ": " + error.message()
                    + " Every worker must see the files at the same path as this machine does.");
        }
        return (List<R>) serialised.getContent();
    }

    @Override
    public Runner local() {
        return local;
    }

    @Override
    public Map<String, Long> traffic() {
        Map<String, Long> traffic = new LinkedHashMap<>();
        traffic.put("spark_jobs", jobCount);
        traffic.put("spark_tasks", taskCount);
        traffic.put("spark_bytes_broadcast", sentBytes);
        traffic.put("spark_bytes_returned", returnedBytes);
        return traffic;
    }

    @Override
    public String toString() {
        return "spark(" + contextHolder.getMaster() + ")";
    }
}
