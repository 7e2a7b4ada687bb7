package org.spikesort.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.spikesort.io.Fixtures.assertRejected;
import static org.spikesort.io.Fixtures.createRawOptions;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.spikesort.io.neuroscope.DatConverter;
import org.spikesort.io.neuroscope.NeuroscopeXml;
import org.spikesort.io.samples.SampleType;

class RecordingsTest {
    static final String XML = """
            <?xml version="1.0"?>
            <parameters>
             <acquisitionSystem><nBits>16</nBits><nChannels>8</nChannels><samplingRate>20000</samplingRate>
              <voltageRange>20</voltageRange><amplification>1000</amplification><offset>7</offset></acquisitionSystem>
             <anatomicalDescription><channelGroups>
              <group><channel>2</channel><channel skip="1">1</channel><channel>0</channel></group>
              <group><channel skip="0">5</channel></group>
             </channelGroups></anatomicalDescription>
            </parameters>
            """;

    private static final Probe EXPECTED_PROBE = new Probe(
            List.of(
                    new Probe.Contact(0, 0, 0, 12.5),
                    new Probe.Contact(1, 0, -20, 25),
                    new Probe.Contact(3, 1, 200, 0)),
            true);

    @TempDir
    Path directory;

    private Path dat;
    private byte[] samples;

    @BeforeEach
    void writeTwoSecondRecording() throws IOException {
        samples = Fixtures.encode(Fixtures.generateSignal(8, 40_000, 0), SampleType.INT16);
        dat = Files.write(directory.resolve("a.1.dat"), samples);
    }

    private Path writeText(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    @Test
    void readsNeuroscopeGainOffsetAndGroupsInAnyEncoding() throws IOException {
        List<byte[]> variants = new ArrayList<>(Fixtures.encodeTextVariants(XML));
        variants.add(("Rat 7\n" + XML.replace("nChannels", "NCHANNELS")).getBytes(StandardCharsets.UTF_8));
        for (byte[] variant : variants) {
            Files.write(directory.resolve("a.1.xml"), variant);
            Recording recording = Recordings.open(dat);
            assertEquals(
                    Map.of(0, List.of(0, 2), 1, List.of(5)), recording.probe().channelsByGroup());
            assertEquals(0.30517578125, recording.uvPerCount().orElseThrow());
            assertEquals(
                    ByteBuffer.wrap(samples).order(ByteOrder.LITTLE_ENDIAN).getShort(4) - 7,
                    Fixtures.readAll(recording)[1]);
        }
    }

    @Test
    void parsesEveryHenzeHeaderWithAllChannels() throws IOException {
        try (Stream<Path> files = Files.walk(Fixtures.getDataPath("henze/xml"))) {
            List<NeuroscopeXml> headers = files.filter(file -> file.toString().endsWith(".xml"))
                    .map(NeuroscopeXml::read)
                    .toList();
            assertEquals(167, headers.size());
            headers.forEach(header -> assertEquals(
                    header.channelCount(), header.probe().contacts().size()));
        }
    }

    @Test
    void rejectsXmlEntities() throws IOException {
        for (String entity : List.of("SYSTEM \"" + writeText("count.txt", "8").toUri() + "\"", "\"8\"")) {
            writeText(
                    "a.1.xml",
                    XML.replace("<parameters>", "<!DOCTYPE p [<!ENTITY n " + entity + ">]><parameters>")
                            .replace(">8<", ">&n;<"));
            assertRejected("entity", () -> Recordings.open(dat));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            p.csv@channel,x,y,shank|0,0,12.5,a|1,-20,25,a|3,200,0,b
            p.txt@My probe|Shank;Channel;X (um);Y (um)|1;0;0;12,5|1;1;-20;25|2;3;200;0|2;-1;9;9
            p.prb@channel_groups = {1: {"channels": range(2), "geometry": {i: (-20 * i, 12.5 * (i + 1)) for i in range(2)}},| 2: {"channels": (3,), "geometry": {3: [np.float64(2e2), 0]}}}
            p.PRB@import numpy as np|channel_groups = {0: {}} # shanks|channel_groups[0]["channels"] = [0] + [3 // 2]|channel_groups[0]["geometry"] = [(0, 25 / 2), (-20, 25)]|channel_groups[1] = {"channels": [3], "geometry": {3: (200, 0)}}
            p.json@{"probes": [{"si_units": "mm", "contact_positions": [[0.2, 0], [0, 0.0125], [-0.02, 0.025], [1, 1]],|"device_channel_indices": [3, 0, 1, -1], "shank_ids": ["1", "0", "0", "0"]}]}
            k.json@{"chanMap": [0, 1, 3], "xc": [0, -20, 200], "yc": [12.5, 25, 0], "kcoords": [0, 0, 1]}
            """)
    void readsSameProbeFromEveryFormat(String name, String text) throws IOException {
        for (byte[] variant : Fixtures.encodeTextVariants(text.replace('|', '\n'))) {
            assertEquals(
                    EXPECTED_PROBE,
                    Recordings.open(dat, createRawOptions(8).probe(Files.write(directory.resolve(name), variant)))
                            .probe());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            p.prb@channel_groups = open("ran", "w")@never executed
            p.prb@x = [list(range(1000000)) for i in range(1000000)]@limit
            p.prb@channel_groups = {0: {"channels": [8]}}@channels are 0-7
            p.csv@channel,x,y|1,0,0|1,5,5@two contacts on channel 1
            p.csv@0,0|5,5@has 2 contacts
            p.csv@0,0,0|1,5,5@no header
            p.json@{"probes": [}@not valid JSON
            p.json@{}@probes is missing
            """)
    void reportsCauseOfInvalidProbeFile(String name, String text, String expectedMessage) throws IOException {
        Path file = writeText(name, text.replace('|', '\n'));
        assertRejected(
                expectedMessage, () -> Recordings.open(dat, createRawOptions(8).probe(file)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            0-7@[[0, 1, 2, 3], [4, 5, 6, 7]]
            1-4@[[1, 2, 3, 4]]
            0, 1; 3 - 7@[[0, 1, 3], [4, 5, 6, 7]]
            """)
    void keepsTetrodeGroupsWhenChannelIsMissing(String channels, String groups) {
        assertEquals(
                groups,
                Recordings.open(dat, createRawOptions(8).channels(channels).groupSize(4))
                        .probe()
                        .channelsByGroup()
                        .values()
                        .toString());
    }

    @Test
    void parsesSameExcludedSpansFromEveryNotation() throws IOException {
        List<Span> spans = List.of(new Span(0, 5000), new Span(10_000, 15_000), new Span(30_000, 40_000));
        for (List<String> exclude : List.of(
                List.of("0-0.25,0.5-0.75;1.5-9"),
                List.of("0:01.5 - 1:00", "500ms-0.6s 0.55..0.75", "0-.25"),
                List.of(writeText("a.csv", "Bad times\nStart (s);End (s)\n0;0,25\n0,5;0,75\n1,5;2\n")
                        .toString()),
                List.of(writeText("b.txt", "0 0.25\n0.5 0.75\n1.5 2\n").toString()))) {
            assertEquals(
                    spans,
                    Recordings.open(dat, createRawOptions(8).exclude(exclude)).excluded());
        }
        assertEquals(
                spans,
                Recordings.open(dat, createRawOptions(8).between("0.25", "1.5").exclude(List.of("0.5-0.75")))
                        .excluded());
        assertRejected(
                "leave nothing", () -> Recordings.open(dat, createRawOptions(8).between("1.5", "1")));
        assertRejected(
                "lasts 2 s", () -> Recordings.open(dat, createRawOptions(8).exclude(List.of("10000-20000"))));
        assertRejected(
                "decimal point", () -> Recordings.open(dat, createRawOptions(8).exclude(List.of("0,5-0,75"))));
    }

    @Test
    void excludesFileBoundaryOnlyAtSignalJump() throws IOException {
        Path first = Files.write(directory.resolve("1.dat"), Arrays.copyOf(samples, 160_000));
        Path second = Files.write(directory.resolve("2.dat"), Arrays.copyOfRange(samples, 160_000, samples.length));
        Recording concatenated = Recordings.open(List.of(first, second), createRawOptions(8));
        assertArrayEquals(Fixtures.readAll(Recordings.open(dat, createRawOptions(8))), Fixtures.readAll(concatenated));
        assertEquals(List.of(), concatenated.excluded());
        assertEquals(
                new Segment(second.toString(), 10_000, 30_000, 0, Double.NaN),
                concatenated.origin().segments().get(1));

        double[] shifted = Arrays.stream(Fixtures.generateSignal(8, 1000, 1))
                .map(value -> value + 2000)
                .toArray();
        Files.write(second, Fixtures.encode(shifted, SampleType.INT16));
        assertEquals(
                List.of(new Span(9960, 10_040)),
                Recordings.open(List.of(first, second), createRawOptions(8)).excluded());
        assertRejected("same time", () -> Recordings.open(List.of(first, first), createRawOptions(8)));
    }

    @Test
    void countsClockGapsAsElapsedTime() {
        Timeline timeline = new Timeline(
                List.of(
                        new Segment("a", 0, 100, 0, 50),
                        new Segment("a", 100, 100, 100, 53),
                        new Segment("b", 200, 100, 0, 0)),
                100);
        assertEquals(
                List.of(0.99, 3.0, 4.0),
                LongStream.of(99, 100, 200).mapToObj(timeline::seconds).toList());
        assertEquals(
                List.of(99L, 100L, 150L, 250L),
                DoubleStream.of(0.99, 2, 3.5, 4.5).mapToObj(timeline::sample).toList());
    }

    @Test
    void readsFileTruncatedWithinFrameWithNote() throws IOException {
        Files.write(dat, Arrays.copyOf(samples, samples.length - 5));
        Recording recording = Recordings.open(dat, createRawOptions(8));
        assertEquals(39_999, recording.samples());
        assertTrue(recording.origin().notes().get(0).contains("last 11 bytes"));
    }

    @Test
    void convertsWithSameMicrovoltsAndNeverOverwritesInput() throws IOException {
        double[] volts = Arrays.stream(Fixtures.generateSignal(2, 1000, 1))
                .map(value -> value * 1e-6)
                .toArray();
        Path floats = Files.write(directory.resolve("f.raw"), Fixtures.encode(volts, SampleType.FLOAT32));
        Path out = directory.resolve("out.dat");
        DatConverter.convert(
                Recordings.open(
                        floats,
                        createRawOptions(2)
                                .sampleType(SampleType.FLOAT32)
                                .uvPerCount(1e6)
                                .between("0.01", null)),
                out,
                false);
        Recording converted = Recordings.open(out);
        float[] counts = Fixtures.readAll(converted);
        assertEquals(1600, counts.length);
        for (int i = 0; i < counts.length; i++) {
            assertEquals(
                    1e6 * volts[400 + i], counts[i] * converted.uvPerCount().orElseThrow(), 0.01);
        }
        assertRejected(
                "--overwrite", () -> DatConverter.convert(Recordings.open(dat, createRawOptions(8)), out, false));
        assertRejected(
                "would replace the input", () -> DatConverter.convert(converted, directory.resolve("out.bin"), true));
    }
}
