package org.spikesort.compute;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs independent tasks and delivers their results in task order, so that no result depends on scheduling. */
public interface Runner {
    /** A pure function of a task index. */
    @FunctionalInterface
    interface Task<R> extends Serializable {
        R run(int index);
    }

    /** Runs tasks 0 to {@code count - 1}, and passes their results to {@code sink} in order, on the calling thread. */
    <R> void run(int count, Task<R> task, Consumer<? super R> sink);

    /** Returns the results of tasks 0 to {@code count - 1}. */
    default <R> List<R> map(int count, Task<R> task) {
        List<R> results = new ArrayList<>(count);
        run(count, task, results::add);
        return results;
    }

    /** Returns the runner for tasks whose data transfer would outweigh their computation; by default, this runner. */
    default Runner local() {
        return this;
    }

    /** Returns the counters of the jobs, tasks and bytes sent between machines so far, by name. */
    default Map<String, Long> traffic() {
        return Map.of();
    }

    /** Returns a runner on {@code threadCount} local threads. It does not need to be closed. */
    static Runner threads(int threadCount) {
        return new ThreadRunner(threadCount);
    }
}
