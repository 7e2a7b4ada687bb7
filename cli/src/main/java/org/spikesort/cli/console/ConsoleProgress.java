package org.spikesort.cli.console;

import java.io.PrintWriter;
import java.util.function.LongSupplier;
import org.spikesort.compute.Progress;

/** Prints progress: a bar with the remaining time on a terminal, and otherwise a plain line every 10 s. */
public final class ConsoleProgress implements Progress, AutoCloseable {
    /** Set by the launcher, since Java cannot detect whether standard error is a terminal. */
    private static final boolean IS_TERMINAL = Boolean.getBoolean("spikesort.terminal");

    private static final String ERASE_LINE = "\r\033[K";
    private static final int BAR_WIDTH = 24;
    private static final long BAR_INTERVAL_NANOS = 100_000_000L;
    private static final long LOG_INTERVAL_NANOS = 10_000_000_000L;

    private final PrintWriter err;
    private final boolean terminal;
    private final LongSupplier nanoClock;
    private String stage = "";
    private long stageStartNanos;
    private long doneAtStageStart;
    private long previousDone;
    private long lastPrintNanos;

    public ConsoleProgress(PrintWriter err) {
        this(err, IS_TERMINAL, System::nanoTime);
    }

    public ConsoleProgress(PrintWriter err, boolean terminal, LongSupplier nanoClock) {
        this.err = err;
        this.terminal = terminal;
        this.nanoClock = nanoClock;
    }

    @Override
    public void update(String name, long done, long total) {
        long now = nanoClock.getAsLong();
        boolean isNewStage = !name.equals(stage);
        if (isNewStage || done < previousDone) {
            stage = name;
            stageStartNanos = now;
            doneAtStageStart = done;
        }
        previousDone = done;
        if (!isNewStage && now - lastPrintNanos < (terminal ? BAR_INTERVAL_NANOS : LOG_INTERVAL_NANOS)) {
            return;
        }
        lastPrintNanos = now;
        double fraction = total > 0 ? Math.min(1, (double) done / total) : 0;
        String statusText = (int) (100 * fraction) + "%";
        if (done > doneAtStageStart && done < total) {
            statusText +=
                    ", " + formatDuration((now - stageStartNanos) * 1e-9 * (total - done) / (done - doneAtStageStart))
                            + " left";
        }
        if (terminal) {
            int filled = (int) (BAR_WIDTH * fraction);
            err.print(ERASE_LINE + "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] " + stage + " "
                    + statusText);
        } else {
            err.println(isNewStage ? stage : stage + ": " + statusText);
        }
        err.flush();
    }

    private static String formatDuration(double seconds) {
        long wholeSeconds = (long) Math.ceil(seconds);
        return wholeSeconds < 60
                ? wholeSeconds + " s"
                : wholeSeconds < 3600
                        ? wholeSeconds / 60 + " min " + wholeSeconds % 60 + " s"
                        : wholeSeconds / 3600 + " h " + wholeSeconds / 60 % 60 + " min";
    }

    /** Erases the progress bar if {@code err} is a terminal. */
    public static void clear(PrintWriter err) {
        if (IS_TERMINAL) {
            err.print(ERASE_LINE);
            err.flush();
        }
    }

    @Override
    public void close() {
        clear(err);
    }
}
