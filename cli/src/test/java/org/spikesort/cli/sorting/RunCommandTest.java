package org.spikesort.cli.sorting;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.spikesort.cli.Main;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.results.RunFile;
import org.spikesort.io.text.Json;

class RunCommandTest {
    @TempDir
    Path directory;

    private Path dat;
    private Path out;

    private record CommandResult(int status, String out, String err) {}

    private static CommandResult run(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Arrays.stream(args).map(Object::toString).toArray(String[]::new));
        return new CommandResult(status, out.toString(), err.toString());
    }

    private void assertRejected(String cause, String remedy, Object... args) throws IOException {
        List<Path> before = FileNames.listEntries(directory);
        CommandResult result = run(args);
        assertEquals(2, result.status(), result.err());
        assertTrue(
                result.err().contains(cause)
                        && result.err().contains(remedy)
                        && !result.err().contains("\tat "),
                result.err());
        assertEquals("", result.out());
        try (Stream<Path> after = Files.list(directory)) {
            assertEquals(before.size(), after.count());
        }
    }

    @BeforeEach
    void simulateOneSecond() {
        dat = directory.resolve("recording.dat");
        out = directory.resolve("recording.sorted");
        assertEquals(0, run("simulate", dat, "--seconds", 1).status());
    }

    @Test
    void writesResultsBesideRecordingAndRecordsSettings() {
        CommandResult result =
                run("run", dat, "--without", "joint-states,DRIFT", "--channels", "1-3", "--seed", 7, "--threads", 1);
        assertEquals(0, result.status(), result.err());
        assertTrue(result.out().endsWith("Results are in " + out + System.lineSeparator()));
        assertFalse(result.err().contains("\033"));
        for (String name : List.of("spikes.csv", "units.csv", "background.csv", "segments.csv", "sorting.nwb")) {
            assertTrue(Files.isRegularFile(out.resolve(name)), name);
        }
        Json settings = RunFile.read(out).get("settings");
        assertEquals("channel-roles,joint-states,drift", settings.get("without").asText());
        assertEquals(7, settings.get("seed").asInt());
    }

    @Test
    void reportsMissingAndMalformedFiles() throws IOException {
        assertRejected("none.dat does not exist", "Check the path", "run", directory.resolve("none.dat"));
        assertRejected(
                "none.json: it does not exist",
                "Check the path",
                "run",
                dat,
                "--probe",
                directory.resolve("none.json"));
        Path xml = directory.resolve("recording.xml");
        Files.writeString(xml, Files.readString(xml).replace("<nChannels>4", "<nChannels>four"));
        assertRejected("<nChannels> is \"four\"", "correct it", "run", dat);
        Files.writeString(xml, "<parameters><acquisitionSystem>");
        assertRejected("not well-formed XML", "--n-channels", "run", dat);
        Files.delete(xml);
        assertRejected("expected recording.xml", "--rate HZ and --n-channels N", "run", dat);
    }

    @ParameterizedTest
    @CsvSource({
        "--rate,-1,30000", "--rate,NaN,30000", "--rate,fast,--help", "--n-channels,0,from 1", "--dtype,int12,INT16",
        "--channels,2-9,0-3", "--channels,a,1-4", "--group-size,0,tetrodes", "--threads,0,1 to", "--model,x,idsc",
        "--preset,x,thesis", "--without,x,whitening", "--format,xls,nwb", "--start,5,lasts 1 s", "--end,x,90.5",
        "--exclude,7,10-12", "--uv-per-count,0,0.195", "--header-bytes,-2,0 or more"
    })
    void rejectsInvalidOptionValue(String flag, String value, String remedy) throws IOException {
        assertRejected(flag, remedy, "run", dat, flag + "=" + value);
    }

    @Test
    void keepsExistingResultsWithoutOverwrite() throws IOException {
        assertEquals(0, run("run", dat).status());
        byte[] first = Files.readAllBytes(out.resolve("sorting.nwb"));
        assertRejected("already exists", "--overwrite", "run", dat);
        assertRejected("holds the input", "--out", "run", dat, "--out", directory, "--overwrite");
        assertRejected("is not a directory", "--out", "run", dat, "--out", dat, "--overwrite");
        assertRejected("cannot be made", "--out", "run", dat, "--out", dat.resolve("below"));
        assertArrayEquals(first, Files.readAllBytes(out.resolve("sorting.nwb")));
        assertEquals(0, run("run", dat, "--overwrite", "--format", "csv").status());
        assertFalse(Files.exists(out.resolve("sorting.nwb")));
    }

    @Test
    void progressShowsRemainingTimeAndThrottlesLogLines() {
        for (boolean terminal : new boolean[] {true, false}) {
            StringWriter output = new StringWriter();
            long[] seconds = {0};
            ConsoleProgress progress =
                    new ConsoleProgress(new PrintWriter(output), terminal, () -> seconds[0] * 1_000_000_000L);
            for (; seconds[0] <= 25; seconds[0]++) {
                progress.update("Learning", seconds[0], 100);
            }
            if (terminal) {
                assertTrue(
                        output.toString().endsWith("[######..................] Learning 25%, 1 min 15 s left"),
                        output.toString());
            } else {
                assertEquals(
                        List.of("Learning", "Learning: 10%, 1 min 30 s left", "Learning: 20%, 1 min 20 s left"),
                        output.toString().lines().toList());
            }
        }
    }

    @Test
    void restartedStageResetsTimeEstimate() {
        StringWriter output = new StringWriter();
        long[] seconds = {0};
        ConsoleProgress progress =
                new ConsoleProgress(new PrintWriter(output), true, () -> seconds[0] * 1_000_000_000L);
        for (; seconds[0] <= 125; seconds[0]++) {
            progress.update("Learning", seconds[0] % 100, 100);
        }
        assertTrue(output.toString().endsWith("25%, 1 min 15 s left"), output.toString());
    }

    @Test
    void readmeExampleCompilesAndRuns() throws Exception {
        String readme = Files.readString(Path.of(System.getProperty("spikesort.root"), "README.md"));
        Matcher example = Pattern.compile("(?s)```java\n(.*?)```").matcher(readme);
        assertTrue(example.find());
        Path source = Files.writeString(directory.resolve("Example.java"), example.group(1));
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()));
        Path nwb = directory.resolve("sorting.nwb");
        try (var loader = new java.net.URLClassLoader(
                new java.net.URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
            loader.loadClass("Example").getMethod("main", String[].class).invoke(null, (Object)
                    new String[] {dat.toString(), nwb.toString()});
        }
        assertTrue(Files.size(nwb) > 0);
    }
}
