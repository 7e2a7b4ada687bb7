package org.spikesort.compute;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunnerTest {
    @Test
    void deliversResultsInTaskOrderOnCallingThread() {
        CompletableFuture<Boolean> thirdStarted = new CompletableFuture<Boolean>().orTimeout(60, TimeUnit.SECONDS);
        Thread caller = Thread.currentThread();
        List<Integer> results = new ArrayList<>();
        // The first task blocks one of two threads, so the third starts only when the second has completed.
        Runner.threads(2)
                .run(
                        50,
                        index -> {
                            if (index == 0) {
                                assertTrue(thirdStarted.join());
                            } else if (index == 2) {
                                thirdStarted.complete(true);
                            }
                            return index;
                        },
                        result -> {
                            assertSame(caller, Thread.currentThread());
                            results.add(result);
                        });
        assertEquals(IntStream.range(0, 50).boxed().toList(), results);
    }

    @Test
    void boundsTasksAheadOfSink() {
        AtomicInteger started = new AtomicInteger();
        Runner.threads(2)
                .run(
                        500,
                        index -> {
                            started.incrementAndGet();
                            return index;
                        },
                        index -> assertTrue(started.get() <= index + 10));
        assertEquals(500, started.get());
    }

    @Test
    void rethrowsFirstFailureAndRemainsUsable() {
        Runner runner = Runner.threads(3);
        List<Integer> results = new ArrayList<>();
        Runner.Task<Integer> failing = index -> {
            if (index >= 4) {
                throw new IllegalArgumentException("task " + index);
            }
            return index;
        };
        Exception thrown = assertThrows(IllegalArgumentException.class, () -> runner.run(100, failing, results::add));
        assertEquals("task 4", thrown.getMessage());
        assertEquals(List.of(0, 1, 2, 3), results);
        assertEquals(List.of(0, 1, 2), runner.map(3, failing));
        assertEquals(List.of(), runner.map(0, failing));
    }

    @Test
    void rethrowsErrorUnwrapped() {
        Runner.Task<Integer> failing = index -> {
            throw new StackOverflowError();
        };
        assertThrows(StackOverflowError.class, () -> Runner.threads(1).map(2, failing));
    }
}
