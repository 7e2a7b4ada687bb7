package org.spikesort.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.text.Json;
import org.spikesort.validation.simulation.Feature;

/**
 * Tests {@code simulate}, {@code validate}, {@code henze} and {@code demo}. In command lines, @ is the test directory.
 */
class TruthCommandsTest {
    private static final String SORTED_CSV = "unit,sample\n4,1000\n4,3001\n9,4000\n4,5000\n4,9000\n";

    @TempDir
    Path directory;

    /** Asserts the exit status, and returns standard output if it is 0, and otherwise standard error. */
    private String run(int status, String line) {
        return new Shell(directory).run(status, line);
    }

    private Json runForJson(String line) throws IOException {
        return Json.read(Files.writeString(directory.resolve("out.json"), run(0, line + " --json")));
    }

    private void writeFile(String name, String text) throws IOException {
        Files.writeString(directory.resolve(name), text);
    }

    @Test
    void simulationIsReadableAndMatchesItsGroundTruth() throws IOException {
        run(0, "simulate @s.dat --channels 16 --shanks 2 --seconds 3 --cells 5 --with Deep_Bursts,jump");
        Json info = runForJson("info @s.dat --probe @s.probe.json");
        assertEquals(90_000, info.get("samples").asInt());
        assertEquals(2, info.get("groups").asList().size());
        Json score = runForJson("validate @s.truth.csv --truth @s.truth.csv --rate 30000");
        assertEquals(5, score.get("cells").asList().size());
        assertEquals(1, score.get("mean_accuracy").asNumber());
    }

    @Test
    void demoWritesRecordingThatCanBeSortedAndScored() throws IOException {
        assertTrue(run(0, "demo --out @demo").contains("mean accuracy"));
        assertTrue(runForJson("validate @demo --truth @demo/tetrode.truth.csv")
                        .get("mean_accuracy")
                        .asNumber()
                > 0.9);
        assertTrue(run(2, "demo --out @demo").contains("--overwrite"));

        // Ground-truth spikes after --end do not count as false negatives.
        run(0, "run @demo/tetrode.dat --end 30 --format csv --out @half");
        assertTrue(runForJson("validate @half --truth @demo/tetrode.truth.csv")
                        .get("mean_accuracy")
                        .asNumber()
                > 0.9);
    }

    @Test
    void simulateHelpListsEveryFeature() {
        String help = run(0, "simulate --help").replaceAll("\\s", "");
        for (Feature feature : Feature.values()) {
            assertTrue(help.contains(feature.name().toLowerCase(Locale.ROOT).replace('_', '-')), feature.name());
        }
    }

    @Test
    void simulateReplacesOnlyItsOwnFilesAndRequiresOverwrite() throws IOException {
        run(0, "simulate @s.dat --seconds 1");
        assertTrue(run(2, "simulate @s.dat --seconds 2").contains("--overwrite"));
        run(0, "simulate @s.dat --seconds 2 --overwrite");
        assertEquals(2 * 4 * 40_000, Files.size(directory.resolve("s.dat")));
        writeFile("real.dat", "precious");
        run(2, "simulate @real.dat --overwrite");
        assertEquals("precious", Files.readString(directory.resolve("real.dat")));
    }

    @ParameterizedTest
    @CsvSource({
        "simulate @s.dat --channels 0, --channels",
        "simulate @s.dat --channels 10 --shanks 4, --shanks",
        "simulate @s.dat --seconds NaN, --seconds",
        "simulate @s.dat --rate 20, --rate",
        "simulate @s.dat --cells -1, --cells",
        "simulate @s.dat --with rain, deep-bursts",
        "simulate @s.xml, .dat",
        "validate @sorted.csv, --truth",
        "validate @sorted.csv --truth @sorted.csv, --rate",
        "validate @sorted.csv --truth @absent.csv --rate 20000, absent.csv",
        "validate @ --truth @sorted.csv, run.json",
        "henze @, d5331.zip",
        "henze @sorted.csv, not a directory"
    })
    void usageErrorNamesRemedy(String line, String remedy) throws IOException {
        writeFile("sorted.csv", SORTED_CSV);
        String message = run(2, line);
        assertTrue(message.contains(remedy), message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "unit,sample\na,1000\na,3000\na,5000\na,7000\n",
                "7000\n1000\n\n3000\n5000",
                "\ufeffTrue spikes\r\n\r\nTime (s);Cell\r\n0,05;a\r\n0,15;a\r\n0,25;a\r\n0,35;a\r\n;\r\n",
                "Sample\tUnit\n1.0e3\t1\n3000.0\t1.0\n5000\t1\n7000\t1\n"
            })
    void readsGroundTruthTableDialects(String truth) throws IOException {
        writeFile("sorted.csv", SORTED_CSV);
        writeFile("truth.csv", truth);
        List<Json> cells = runForJson("validate @sorted.csv --truth @truth.csv --rate 20000")
                .get("cells")
                .asList();
        assertEquals(1, cells.size());
        assertEquals(4, cells.get(0).get("true_spikes").asInt());
        assertEquals(4, cells.get(0).get("unit").asInt());
        assertEquals(0.6, cells.get(0).get("accuracy").asNumber());
        assertEquals(0.75, cells.get(0).get("precision").asNumber());
        assertEquals(0.75, cells.get(0).get("recall").asNumber());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1,1000 2,3000 | header",
                "unit,time 1,1000 | time_s",
                "0.05 0.15 | whole number",
                "who,sample a,1000 b,3000 | named unit",
                "unit,sample 1,-5 | outside",
                "unit,sample 1,1000 Total,1000 | no cell",
                "unit,sample | no spikes"
            })
    void rejectsAmbiguousGroundTruthTable(String rows, String cause) throws IOException {
        writeFile("sorted.csv", SORTED_CSV);
        writeFile("truth.csv", rows.replace(' ', '\n'));
        String message = run(2, "validate @sorted.csv --truth @truth.csv --rate 20000");
        assertTrue(message.contains(cause), message);
    }

    @Test
    void scoresAgainstIntracellularTrace() throws IOException {
        ByteBuffer trace = ByteBuffer.allocate(40_000).order(ByteOrder.LITTLE_ENDIAN);
        Random random = new Random(1);
        for (int t = 0; t < 20_000; t++) {
            double widths = (t % 2000 - 1006) / 8.0;
            double spike = t < 8000 ? 9000 * Math.exp(-widths * widths / 2) : 0;
            trace.putShort((short) (-6500 + spike + 10 * random.nextGaussian()));
        }
        Files.write(directory.resolve("cell.dat"), trace.array());
        writeFile("sorted.csv", SORTED_CSV);
        Json score = runForJson("validate @sorted.csv --intracellular @cell.dat --rate 20000 --n-channels 1");
        assertEquals(0.3, score.get("lag_ms").asNumber());
        assertEquals(0.6, score.get("cells").asList().get(0).get("accuracy").asNumber());
    }

    @Test
    void henzeReportsReasonForEachSkippedRecording() throws IOException {
        run(0, "simulate @d1/a.dat --seconds 2");
        writeFile("d1/b.002.dat", "no header");
        writeFile("d1/._a.dat", "left by macOS");
        List<Json> rows = runForJson("henze @").get("recordings").asList();
        assertEquals(2, rows.size());
        assertTrue(rows.get(0).get("reason").asText().contains("intracellular"));
        assertTrue(rows.get(1).get("reason").asText().contains("b.002.xml"));
    }
}
