package org.spikesort.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap close to the size of the live data. By default the serial collector grows its old generation to the
 * heap limit before it first collects it, so resident memory would track everything that a sort has ever promoted. This
 * class requests a full collection whenever the committed heap has grown. Each collection leaves free space in
 * proportion to the live data, so collections take a small fraction of the run time.
 */
final class GcTrigger {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

    private GcTrigger() {}

    /**
     * Starts the polling thread if {@code spikesort.paceHeap} is set; the launcher sets it for the serial collector.
     */
    static void start() {
        if (Boolean.getBoolean("spikesort.paceHeap")) {
            Thread.ofPlatform().name("spikesort-heap").daemon().start(GcTrigger::collectOnHeapGrowth);
        }
    }

    private static void collectOnHeapGrowth() {
        Runtime runtime = Runtime.getRuntime();
        long committedBytes = runtime.totalMemory();
        while (true) {
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
            if (runtime.totalMemory() > committedBytes) {
                runtime.gc();
                committedBytes = runtime.totalMemory();
            }
        }
    }
}
