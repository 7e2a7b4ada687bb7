package org.spikesort.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.array.Npy;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.phy.PhyDirectory;
import org.spikesort.io.phy.PhyWriter;
import org.spikesort.io.results.RecordingSummary;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.TextLimits;
import us.hebi.matlab.mat.format.Mat5;

/**
 * Verifies that a corrupt header gives either a readable recording or a clear error. This module's tests run with a 256
 * MB heap.
 */
class MutationTest {
    private static final int MUTATION_COUNT = Integer.getInteger("mutations", 150);
    private static final String[] REPLACEMENT_TOKENS = {
        "-1", "0", "2147483647", "99999999999", "1e308", "NaN", "", "1.5", "null", "[", "\"", "<", "&a;", "\0"
    };
    private static final int[] BOUNDARY_INTEGERS = {-1, 0, 1, 255, 65_535, Integer.MAX_VALUE, Integer.MIN_VALUE};
    private static final Pattern NUMBER = Pattern.compile("\\d[\\d.]*");

    @TempDir
    Path directory;

    private void assertMutationsHandled(Path file, int headerBytes, Supplier<Recording> opener) throws IOException {
        byte[] original = Files.readAllBytes(file);
        assertReadable(opener.get());
        Random random = new Random(original.length);
        int rejectedCount = 0;
        for (int trial = 0; trial < MUTATION_COUNT; trial++) {
            Files.write(file, mutateBytes(original, Math.min(headerBytes, original.length), random));
            try {
                assertReadable(opener.get());
            } catch (BadInputException e) {
                assertTrue(
                        e.getMessage().contains(directory.toString())
                                || e.getMessage().contains("header"),
                        e.getMessage());
                rejectedCount++;
            } catch (RuntimeException | Error e) {
                throw new AssertionError("mutation " + trial + " of " + file.getFileName(), e);
            }
        }
        assertTrue(rejectedCount > 0);
    }

    private static byte[] mutateBytes(byte[] original, int headerBytes, Random random) {
        // Half of the mutations fall near the start, where most header fields are.
        int offset = random.nextInt(
                random.nextBoolean() ? headerBytes : Math.min(headerBytes, 1 << (4 + random.nextInt(8))));
        byte[] bytes = original.clone();
        switch (random.nextInt(6)) {
            case 0 -> bytes = Arrays.copyOf(original, offset);
            case 1 -> bytes[offset] ^= (byte) (1 << random.nextInt(8));
            case 2 -> bytes[offset] = (byte) random.nextInt(256);
            case 3 ->
                ByteBuffer.wrap(bytes)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(
                                Math.min(offset & ~1, bytes.length - 4),
                                BOUNDARY_INTEGERS[random.nextInt(BOUNDARY_INTEGERS.length)]);
            default -> {
                String text = new String(original, StandardCharsets.ISO_8859_1);
                Matcher number = NUMBER.matcher(text);
                if (number.find(offset)) {
                    text = text.substring(0, number.start())
                            + REPLACEMENT_TOKENS[random.nextInt(REPLACEMENT_TOKENS.length)]
                            + text.substring(number.end());
                }
                bytes = text.getBytes(StandardCharsets.ISO_8859_1);
            }
        }
        return bytes;
    }

    private static void assertReadable(Recording recording) {
        assertFalse(Json.write(RecordingSummary.of(recording)).matches("(?s).*\"(NaN|-?Infinity)\".*"));
        int count = (int) Math.min(8, recording.samples());
        int[] channels = recording.probe().channels();
        recording.read(0, count, channels, new float[count * channels.length], 0);
        recording.read(recording.samples() - count, count, channels, new float[count * channels.length], 0);
        assertEquals(
                recording.samples(),
                recording.origin().segments().stream()
                        .mapToLong(Segment::samples)
                        .sum());
    }

    private static Recording open(Path path) {
        return Recordings.open(path, new ReadOptions().anyBand(true).stream("0"));
    }

    private Path copySample(String sample, String name, int bytes) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        try (InputStream in = Files.newInputStream(Fixtures.getDataPath("formats/" + sample))) {
            return Files.write(file, in.readNBytes(bytes));
        }
    }

    private Path writeZeros(String name) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.write(directory.resolve(name), new byte[7700]);
    }

    @ParameterizedTest
    @CsvSource({
        "intan/sampledata.rhd,30000,5000",
        "blackrock/Test_anonymized.ns3,2000,660",
        "blackrock/test_NEURALSG_raw.ns3,4000,40",
        "neuralynx/LAHCu1.ncs,20560,20560",
        "openephys/legacy/100_example-data_CH1.continuous,7234,1040",
        "nwb/testContinuousRecording1.nwb,300000,300000"
    })
    void handlesCorruptEmbeddedHeaders(String sample, int bytes, int headerBytes) throws IOException {
        Path file = copySample(sample, "a." + FileNames.getExtension(Path.of(sample)), bytes);
        assertMutationsHandled(file, headerBytes, () -> open(file));
    }

    /** No public sample exists. This file has two amplifier channels with DC outputs, and one analogue input. */
    @Test
    void handlesCorruptIntanRhsHeader() throws IOException {
        ByteBuffer rhs = ByteBuffer.allocate(8192).order(ByteOrder.LITTLE_ENDIAN);
        rhs.putInt(0xD69127AC).putShort((short) 3).putShort((short) 3).putFloat(30_000);
        rhs.put(new byte[60]);
        putTexts(rhs, "a note", "", "");
        putShorts(rhs, 1, 14);
        putTexts(rhs, "Hardware");
        putShorts(rhs, 1);
        putTexts(rhs, "Port A", "A");
        putShorts(rhs, 1, 3, 2);
        for (int c = 0; c < 3; c++) {
            putTexts(rhs, "A-00" + c, "A-00" + c);
            putShorts(rhs, c, c, c < 2 ? 0 : 3, 1);
            rhs.put(new byte[22]);
        }
        int headerBytes = rhs.position();
        for (int t = 0; t < 256; t++) {
            rhs.putInt(t).put(new byte[t % 128 == 127 ? 7 * 2 * 128 : 0]);
        }
        Path file = Files.write(directory.resolve("a.rhs"), Arrays.copyOf(rhs.array(), rhs.position()));
        assertEquals(List.of(256L, 2), List.of(open(file).samples(), open(file).channels()));
        assertMutationsHandled(file, headerBytes, () -> open(file));
    }

    private static void putShorts(ByteBuffer out, int... values) {
        Arrays.stream(values).forEach(value -> out.putShort((short) value));
    }

    private static void putTexts(ByteBuffer out, String... texts) {
        for (String text : texts) {
            out.putInt(2 * text.length()).put(text.getBytes(StandardCharsets.UTF_16LE));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "phase3a.imec.ap.meta",
                "NP2_2013_subset_channels.imec0.ap.meta",
                "NP1110_bank0_g0_t0.imec0.ap.meta"
            })
    void handlesCorruptSpikeGlxMeta(String sample) throws IOException {
        Path bin = writeZeros("a.bin");
        assertMutationsHandled(copySample("spikeglx/" + sample, "a.meta", 1 << 20), 1 << 20, () -> open(bin));
    }

    @Test
    void handlesCorruptOpenEphysHeaders() throws IOException {
        String node = "openephys/headers/OE_Neuropix-PXI-NP1-binary/Record_Node_101/";
        Path settings = copySample(node + "settings.xml", "settings.xml", 1 << 20);
        byte[] original = Files.readAllBytes(settings);
        Path structure = copySample(
                node + "experiment1/recording1/structure.oebin", "experiment1/recording1/structure.oebin", 1 << 20);
        writeZeros("experiment1/recording1/continuous/Neuropix-PXI-100.ProbeA/continuous.dat");
        assertMutationsHandled(settings, 20_000, () -> open(directory));
        Files.write(settings, original);
        assertMutationsHandled(structure, 2000, () -> open(directory));
    }

    @Test
    void handlesCorruptNeuroscopeXml() throws IOException {
        Path dat = writeZeros("a.dat");
        assertMutationsHandled(
                Files.writeString(directory.resolve("a.xml"), RecordingsTest.XML), 1000, () -> open(dat));
    }

    @Test
    void handlesCorruptNpyMdaAndWavHeaders() throws IOException {
        Path npy = directory.resolve("a.npy");
        Npy.write(new float[100][3], npy);
        assertMutationsHandled(npy, 80, () -> Recordings.open(npy, new ReadOptions().rateHz(3e4)));

        ByteBuffer array = ByteBuffer.allocate(620).order(ByteOrder.LITTLE_ENDIAN);
        array.asIntBuffer().put(new int[] {-4, 2, 2, 3, 100});
        Path mda = Files.write(directory.resolve("a.mda"), array.array());
        assertMutationsHandled(mda, 20, () -> Recordings.open(mda, new ReadOptions().rateHz(3e4)));

        Path wav = directory.resolve("a.wav");
        AudioInputStream audio = new AudioInputStream(
                new java.io.ByteArrayInputStream(new byte[400]), new AudioFormat(3e4f, 16, 2, true, false), 100);
        AudioSystem.write(audio, AudioFileFormat.Type.WAVE, wav.toFile());
        assertMutationsHandled(wav, 44, () -> open(wav));
    }

    @ParameterizedTest
    @ValueSource(strings = {"kampff_32.prb", "32chan1shankbuzsaki.prb", "A1x32-Poly3-10mm-50-177.json"})
    void handlesCorruptProbeFiles(String sample) throws IOException {
        Path dat = writeZeros("a.dat");
        Path probe = copySample("probes/" + sample, sample, 1 << 20);
        assertMutationsHandled(
                probe,
                3000,
                () -> Recordings.open(dat, Fixtures.createRawOptions(32).probe(probe)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 6})
    void handlesCorruptKilosortMaps(int compression) throws IOException {
        Path dat = writeZeros("a.dat");
        Path map = directory.resolve("a.mat");
        try (var sink = us.hebi.matlab.mat.types.Sinks.newStreamingFile(map.toFile())) {
            Mat5.newWriter(sink)
                    .setDeflateLevel(compression)
                    .writeMat(Mat5.newMatFile()
                            .addArray("chanMap", Mat5.newScalar(1))
                            .addArray("xcoords", Mat5.newScalar(2))
                            .addArray("ycoords", Mat5.newScalar(3)));
        }
        assertMutationsHandled(
                map,
                1000,
                () -> Recordings.open(dat, Fixtures.createRawOptions(1).probe(map)));
    }

    @ParameterizedTest
    @CsvSource({
        "params.py,200",
        "spikesort.json,2000",
        "spike_times.npy,200",
        "spike_clusters.npy,200",
        "channel_map.npy,200",
        "templates.npy,128",
        "cluster_group.tsv,40"
    })
    void handlesCorruptPhyDirectories(String name, int headerBytes) throws IOException {
        Sorting sorting = Sortings.of(Sortings.createRecording(directory), 2);
        Path phy = directory.resolve("phy");
        PhyWriter.write(sorting, Sortings.createSnippets(sorting), phy);
        assertMutationsHandled(phy.resolve(name), headerBytes, () -> {
            PhyDirectory phyDirectory = new PhyDirectory(phy);
            assertTrue(phyDirectory.getTemplate(0).length > 0
                    && phyDirectory.getMaskedSpans().size() <= 1);
            return phyDirectory.getRecording();
        });
    }

    @Test
    void handlesCorruptTables() throws IOException {
        Path dat = writeZeros("a.dat");
        Path probe = Files.writeString(directory.resolve("p.csv"), "channel,x,\"y\",group\n0,1.5,2,0\n1,3,4e1,1\n");
        assertMutationsHandled(
                probe,
                100,
                () -> Recordings.open(dat, Fixtures.createRawOptions(2).probe(probe)));
        Path spans = Files.writeString(directory.resolve("s.csv"), "start;end\n0,01;0,02\n0:00.03;0:00.04\n");
        assertMutationsHandled(
                spans,
                100,
                () -> Recordings.open(dat, Fixtures.createRawOptions(2).exclude(List.of(spans.toString()))));
    }

    @ParameterizedTest
    @CsvSource({
        "a.xml,<a>",
        "a.xml,<a/>",
        "p.json,[",
        "p.json,'{},'",
        "p.prb,x=(",
        "p.prb,'x=1;'",
        "p.csv,'1,'",
        "a.meta,'a'"
    })
    void rejectsOversizedOrDeeplyNestedText(String name, String fragment) throws IOException {
        Path dat = writeZeros("a.dat");
        for (int bytes : new int[] {TextLimits.MAX_FILE_BYTES - 16, TextLimits.MAX_FILE_BYTES + 16}) {
            Path file = Files.writeString(
                    directory.resolve(name),
                    (name.endsWith("xml") ? "<r>" : name.endsWith("json") ? "{\"a\":[" : "")
                            + fragment.repeat(bytes / fragment.length()));
            Fixtures.assertRejected(
                    name,
                    () -> Recordings.open(
                            dat,
                            name.startsWith("p") ? Fixtures.createRawOptions(2).probe(file) : new ReadOptions()));
        }
    }
}
