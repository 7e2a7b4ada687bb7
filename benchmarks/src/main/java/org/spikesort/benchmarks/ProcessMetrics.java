package org.spikesort.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The wall time, CPU time and peak memory of a process. The last two are polled, at most 20 ms before it exits.
 *
 * @param peakMegabytes the high-water mark of its resident memory; 0 on a system without Linux's {@code /proc}
 */
record ProcessMetrics(double seconds, double cpuSeconds, long peakMegabytes) {
    private static final int POLL_MS = 20;

    /** Runs {@code command} to completion, with its output redirected to {@code log}. */
    static ProcessMetrics measureCommand(List<String> command, Path log) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Duration cpu = Duration.ZERO;
        long kilobytes = 0;
        while (!process.waitFor(POLL_MS, TimeUnit.MILLISECONDS)) {
            cpu = process.info().totalCpuDuration().orElse(cpu);
            kilobytes = Math.max(kilobytes, readPeakKilobytes(process.pid()));
        }
        double seconds = (System.nanoTime() - start) * 1e-9;
        if (process.exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed:\n" + Files.readString(log));
        }
        return new ProcessMetrics(seconds, cpu.toMillis() / 1000.0, kilobytes >> 10);
    }

    private static long readPeakKilobytes(long pid) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(pid), "status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            // The process has just exited, or the system has no /proc.
            return 0;
        }
    }
}
