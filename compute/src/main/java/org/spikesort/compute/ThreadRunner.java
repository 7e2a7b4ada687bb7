package org.spikesort.compute;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A {@link Runner} that submits a bounded number of tasks ahead of the sink, which bounds the buffered results. */
final class ThreadRunner implements Runner {
    private static final int TASKS_AHEAD_PER_THREAD = 3;

    private final ThreadPoolExecutor pool;

    ThreadRunner(int threadCount) {
        pool = new ThreadPoolExecutor(
                threadCount, threadCount, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(work, "spikesort-worker");
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
    }

    @Override
    public <R> void run(int count, Task<R> task, Consumer<? super R> sink) {
        Queue<Future<R>> pending = new ArrayDeque<>();
        int maxPendingCount = TASKS_AHEAD_PER_THREAD * pool.getCorePoolSize();
        try {
            for (int next = 0; next < count || !pending.isEmpty(); ) {
                while (next < count && pending.size() < maxPendingCount) {
                    int index = next++;
                    pending.add(pool.submit(() -> task.run(index)));
                }
                sink.accept(awaitResult(pending.remove()));
            }
        } finally {
            pending.forEach(future -> future.cancel(false));
        }
    }

    private static <R> R awaitResult(Future<R> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return "threads(" + pool.getCorePoolSize() + ")";
    }
}
