package org.spikesort.cli;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A short sort that the launcher runs once to record the classes of the class data sharing (CDS) archive. */
final class CdsTrainingRun {
    private CdsTrainingRun() {}

    /** Simulates and sorts a recording in the new directory {@code args[0]}. Further arguments go to {@code run}. */
    public static void main(String[] args) {
        String dat = Path.of(args[0], "recording.dat").toString();
        PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        Main.run(out, out, "simulate", dat, "--seconds", "10");
        Main.main(Stream.concat(Stream.of("run", dat), Stream.of(args).skip(1)).toArray(String[]::new));
    }
}
