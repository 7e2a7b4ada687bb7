package org.spikesort.cli.sorting;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.cli.Main;
import org.spikesort.io.text.Table;

class BatchCommandTest {
    @TempDir
    Path directory;

    private Path first;
    private Path second;
    private Path out;

    private static String run(int status, Object... args) {
        StringWriter printed = new StringWriter();
        PrintWriter writer = new PrintWriter(printed);
        int actual = Main.run(
                writer, writer, Arrays.stream(args).map(Object::toString).toArray(String[]::new));
        assertEquals(status, actual, printed.toString());
        return printed.toString();
    }

    private List<String> readColumn(String name) {
        Table table = Table.open(out.resolve("batch.csv"), "recording", "status");
        List<String> cells = new ArrayList<>();
        table.forEach(row -> cells.add(row.getText(table.requireColumn(name))));
        return cells;
    }

    @BeforeEach
    void simulateTwoRecordingsWithSameName() {
        first = directory.resolve("day 1/amplifier.dat");
        second = directory.resolve("day 2/amplifier.dat");
        out = directory.resolve("results");
        run(0, "simulate", first, "--seconds", 4);
        run(0, "simulate", second, "--seconds", 4, "--seed", 2);
    }

    @Test
    void continuesAfterFailureAndSkipsFinishedRecordings() throws IOException {
        Path broken = Files.writeString(directory.resolve("broken.rhd"), "no samples");
        assertTrue(run(2, "batch", first, broken, "--out", out).contains("broken.rhd was not sorted"));
        assertEquals(List.of("sorted", "refused"), readColumn("status"));
        assertTrue(readColumn("error").get(1).contains("Intan"));
        run(0, "run", first);
        assertEquals(
                -1,
                Files.mismatch(
                        out.resolve("amplifier.sorted/spikes.csv"),
                        first.resolveSibling("amplifier.sorted/spikes.csv")));
        int spikes =
                Files.readAllLines(out.resolve("amplifier.sorted/spikes.csv")).size() - 1;

        Path list = Files.writeString(
                directory.resolve("days.txt"),
                "\ufeff# Rat 7\r\nday 1/amplifier.dat\r\n\r\n\"day 2/amplifier.dat\"\r\n");
        run(0, "batch", "--list", list, "--table", out.resolve("batch.csv"));
        assertEquals(List.of("skipped", "sorted"), readColumn("status"));
        assertEquals(Integer.toString(spikes), readColumn("spikes").get(0));
    }

    @Test
    void separatesResultsOfRecordingsWithSameName() {
        run(0, "batch", first, second, "--out", out);
        assertEquals(
                List.of(
                        out.resolve("day 1/amplifier.sorted").toString(),
                        out.resolve("day 2/amplifier.sorted").toString()),
                readColumn("folder"));
        run(0, "batch", first, "--out", out);
        assertTrue(run(2, "batch", second, "--out", out).contains("other input"));
    }

    @Test
    void changedSettingsOrFormatsRequireOverwrite() {
        run(0, "batch", first, "--out", out);
        for (String flag : List.of("--without=refractory", "--format=phy", "--end=2")) {
            assertTrue(run(2, "batch", first, "--out", out, flag).contains("--overwrite"), flag);
        }
        run(0, "batch", first, "--out", out, "--end=2", "--overwrite");
        run(0, "batch", first, "--out", out, "--end=2");
        assertEquals(List.of("skipped"), readColumn("status"));
    }

    @Test
    void rejectsUnrelatedTableFileAndInvalidUsage() {
        assertTrue(run(2, "batch", first, "--table", second).contains("no table of a batch"));
        assertTrue(run(2, "batch").contains("--list"));
        assertTrue(run(2, "batch", first, "--spark", "local").contains("Spark module"));
    }
}
