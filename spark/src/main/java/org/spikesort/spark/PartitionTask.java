package org.spikesort.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.broadcast.Broadcast;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import scala.Function1;
import scala.collection.Iterator;

/** The function of one Spark partition: runs {@code tasksPerPartition} consecutive tasks out of {@code taskCount}. */
record PartitionTask(Broadcast<SerialisedValue> task, int tasksPerPartition, int taskCount)
        implements Function1<Iterator<Integer>, SerialisedValue>, Serializable {
    /** A bad-input error. It is returned as a result, since a retry by Spark would fail again. */
    record InputError(String host, String message) implements Serializable {}

    /** Returns the serialised list of results, or a serialised {@link InputError}. */
    @Override
    public SerialisedValue apply(Iterator<Integer> partitionIndices) {
        Runner.Task<?> work = (Runner.Task<?>) task.value().getContent();
        int first = tasksPerPartition * partitionIndices.next();
        List<Object> results = new ArrayList<>();
        try {
            for (int index = first; index < Math.min(taskCount, first + tasksPerPartition); index++) {
                results.add(work.run(index));
            }
        } catch (BadInputException e) {
            String host = SparkEnv.get().blockManager().blockManagerId().host();
            return new SerialisedValue(new InputError(host, String.valueOf(e.getMessage())));
        }
        return new SerialisedValue(results);
    }
}
