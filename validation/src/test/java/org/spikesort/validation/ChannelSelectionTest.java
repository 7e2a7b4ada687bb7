package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.spikesort.validation.PairedRecordingFixture.generateSignal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.filters.channels.ChannelType;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.neuroscope.NeuroscopeXml;
import org.spikesort.io.samples.SampleType;
import org.spikesort.sorter.Pipeline;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.SorterParameters;
import org.spikesort.sorter.preprocessing.ChannelSelection;
import org.spikesort.validation.simulation.Feature;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

class ChannelSelectionTest {
    private static final List<String> TETRODE_LAYOUTS =
            List.of("HWWWWVII", "HWWWWV--", "HWW-WV--", "WWWW-VI-", "WWWWHVII", "WWWWHHVI", "WWWWHLVI", "WWWWVI");

    @TempDir
    Path directory;

    private static Map<Integer, ChannelType> findExcludedChannels(Recording recording) {
        Map<Integer, ChannelType> channelTypes = new TreeMap<>(new Pipeline(Settings.DEFAULT, SorterParameters.DEFAULT)
                .selectChannels(recording)
                .channelTypes());
        channelTypes.values().removeIf(ChannelType.EXTRACELLULAR::equals);
        return channelTypes;
    }

    private void assertChannelTypes(PairedRecordingFixture fixture, String layout, boolean twelveBits, boolean fires)
            throws IOException {
        Recording recording = Recordings.open(fixture.write(directory.resolve("d.dat"), layout, twelveBits));
        ChannelSelection selection = new Pipeline(Settings.DEFAULT, SorterParameters.DEFAULT).selectChannels(recording);
        String context = layout + (twelveBits ? ", 12 bits: " : ", 16 bits: ") + selection.channelTypes();
        assertArrayEquals(
                PairedRecordingFixture.findChannels(layout, 'W'),
                selection.probe().contacts().stream()
                        .mapToInt(Probe.Contact::channel)
                        .toArray(),
                context);
        for (int c = 0; c < layout.length(); c++) {
            switch (layout.charAt(c)) {
                case 'H', 'L' ->
                    assertEquals(ChannelType.COPY, selection.channelTypes().get(c), context);
                case 'I' ->
                    assertEquals(ChannelType.CURRENT, selection.channelTypes().get(c), context);
                default ->
                    assertEquals(
                            fires && layout.charAt(c) == 'V',
                            selection.channelTypes().get(c) == ChannelType.INTRACELLULAR,
                            context);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"10000, true", "20000, true", "10000, false"})
    void classifiesSimulatedChannelsInEachTetrodeLayout(double rateHz, boolean fires) throws IOException {
        PairedRecordingFixture fixture = PairedRecordingFixture.simulateRecording(
                Scenario.of(4).lasting(12).withRate(rateHz), fires);
        for (String layout : TETRODE_LAYOUTS) {
            assertChannelTypes(fixture, layout, true, fires);
            assertChannelTypes(fixture, layout, false, fires);
        }
    }

    @ParameterizedTest
    @CsvSource({"regular, 240000, 390000, true", "fast, 300000, 450000, true", "regular, 0, 150000, false"})
    void classifiesRealChannelsInEachTetrodeLayout(String kind, int from, int to, boolean fires) throws IOException {
        PairedRecordingFixture fixture = PairedRecordingFixture.assembleRealRecording(kind, from, to);
        for (String layout : TETRODE_LAYOUTS) {
            assertChannelTypes(fixture, layout, true, fires);
            assertChannelTypes(fixture, layout, false, fires);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"WWWWWWVI", "WWWWWWWWVI", "WWWWWWWWWWWWVI", "WWWWWWWWVIWWWWWW"})
    void classifiesSiliconProbeChannels(String layout) throws IOException {
        Scenario scenario = Scenario.of(layout.length() - 2, 2).lasting(8).withRate(20_000);
        assertChannelTypes(
                PairedRecordingFixture.simulateRecording(scenario, true), layout, layout.length() == 16, true);
    }

    @Test
    void detectsDuplicateAmongHighPassedChannels() throws IOException {
        float[][] wires = Arrays.stream(InMemoryRecording.readLocust().values())
                .map(wire -> generateSignal(150_000, t -> (wire[t] - 2048) / 3))
                .toArray(float[][]::new);
        PairedRecordingFixture cell = PairedRecordingFixture.simulateRecording(
                Scenario.of(1).lasting(10).withRate(15_000), true);
        assertChannelTypes(
                new PairedRecordingFixture(15_000, wires, cell.membrane(), cell.current(), cell.spikes()),
                "HWWWWVI",
                true,
                true);
    }

    @Test
    void reportsExcludedChannelsWithReasons() throws IOException {
        PairedRecordingFixture fixture =
                PairedRecordingFixture.simulateRecording(Scenario.of(4).lasting(12), true);
        Recording recording = Recordings.open(fixture.write(directory.resolve("d.dat"), "HWWWWVII", true));
        assertEquals(
                List.of(
                        "Left out channel 5: it holds an intracellular trace, with tall, wide action potentials.",
                        "Left out channels 6-7: each holds a current monitor, with steps between steady levels.",
                        "Left out channel 0: it holds a filtered copy of another channel."),
                new Pipeline(Settings.DEFAULT, SorterParameters.DEFAULT)
                        .selectChannels(recording)
                        .notes());
        Map<Integer, ChannelType> unclassified = new Pipeline(
                        Settings.DEFAULT.without(List.of(Settings.Part.CHANNEL_ROLES)), SorterParameters.DEFAULT)
                .selectChannels(recording)
                .channelTypes();
        for (int channel = 0; channel <= 5; channel++) {
            assertEquals(ChannelType.EXTRACELLULAR, unclassified.get(channel));
        }
    }

    @Test
    void parsesAllHenzeHeaders() throws IOException {
        Path headers = InMemoryRecording.resolveDataFile("henze/xml");
        try (Stream<Path> files = Files.walk(headers)) {
            List<NeuroscopeXml> parsed = files.filter(file -> file.toString().endsWith(".xml"))
                    .map(NeuroscopeXml::read)
                    .toList();
            assertEquals(167, parsed.size());
            assertEquals(
                    List.of(10_000.0, 20_000.0),
                    parsed.stream()
                            .map(NeuroscopeXml::rateHz)
                            .distinct()
                            .sorted()
                            .toList());
        }
    }

    @Test
    void keepsAllChannelsOfRealExtracellularRecordings() {
        float[] attached = InMemoryRecording.readRaw(
                        "recordings/purkinje_cell_attached.raw", 1, 15_000, SampleType.FLOAT32)
                .values()[0];
        float[][] locust = InMemoryRecording.readLocust().values();
        assertEquals(Map.of(), findExcludedChannels(InMemoryRecording.readLocust()));
        assertEquals(Map.of(), findExcludedChannels(InMemoryRecording.readHenzeSegment()));
        assertEquals(Map.of(), findExcludedChannels(InMemoryRecording.createUnlocated(15_000, attached)));
        // A cell-attached pipette next to a tetrode, on a separate amplifier.
        assertEquals(
                Map.of(),
                findExcludedChannels(InMemoryRecording.createUnlocated(
                        15_000, locust[0], locust[1], locust[2], locust[3], attached)));
    }

    @Property(tries = 25, seed = "1")
    void keepsGoodChannelsUnderAnyScenarioFeature(
            @ForAll @IntRange(min = 1, max = 40) int channels,
            @ForAll @IntRange(min = 0, max = 60) int cells,
            @ForAll long seed,
            @ForAll boolean located) {
        Random random = new Random(seed);
        Feature[] features = Arrays.stream(Feature.values())
                .filter(feature -> !feature.name().endsWith("CHANNEL") && random.nextBoolean())
                .toArray(Feature[]::new);
        Simulation simulation = new Simulation(
                Scenario.of(channels).withCells(cells).withSeed(seed).with(features));
        Probe probe = located ? simulation.probe() : Probe.unlocated(channels);
        assertEquals(
                List.of(),
                ChannelSelection.selectChannels(simulation, probe, true).notes());
    }

    @Test
    void keepsChannelsWithUncorrelatedLfp() {
        Scenario silent = Scenario.of(4).lasting(5).withCells(0);
        float[][] first = InMemoryRecording.of(new Simulation(silent)).values();
        float[][] second =
                InMemoryRecording.of(new Simulation(silent.withSeed(2))).values();
        float[][] third =
                InMemoryRecording.of(new Simulation(silent.withSeed(3))).values();
        assertEquals(
                Map.of(),
                findExcludedChannels(InMemoryRecording.createUnlocated(
                        20_000, first[0], first[1], first[2], second[0], second[1], third[0])));
    }

    @Test
    void keepsLowNoiseAndHighRateChannels() {
        InMemoryRecording probe =
                InMemoryRecording.of(new Simulation(Scenario.of(32).lasting(3).withCells(0)));
        float[] active = InMemoryRecording.of(new Simulation(
                        Scenario.of(1).withRate(30_000).lasting(3).withCells(60)))
                .values()[0];
        float[][] values = probe.values();
        float[] baseline = values[5];
        values[5] = generateSignal(active.length, t -> baseline[t] + 3 * active[t]);
        for (int c = 16; c < 32; c++) {
            float[] original = values[c];
            values[c] = generateSignal(original.length, t -> Math.rint(original[t] / 5));
        }
        assertEquals(Map.of(), findExcludedChannels(probe));
    }

    @ParameterizedTest
    @CsvSource({"32, 1", "16, 4", "384, 1"})
    void classifiesFaultyChannels(int channels, int shanks) {
        Scenario scenario = Scenario.of(channels, shanks)
                .with(Feature.FLAT_CHANNEL, Feature.NOISY_CHANNEL, Feature.SATURATED_CHANNEL);
        assertEquals(
                Map.of(
                        channels / 4,
                        ChannelType.FLAT,
                        channels / 2,
                        ChannelType.NOISY,
                        3 * channels / 4,
                        ChannelType.SATURATED),
                findExcludedChannels(new Simulation(scenario)));
    }

    @Test
    void excludesOnlyFaultyTetrodeChannel() {
        Random random = new Random(1);
        Map<ChannelType, DoubleUnaryOperator> faults = Map.of(
                ChannelType.FLAT, value -> 1234,
                ChannelType.NOISY, value -> value + 400 * random.nextGaussian(),
                ChannelType.SATURATED, value -> Math.min(value, -200),
                ChannelType.NOT_A_NUMBER, value -> value > 0 ? Double.NaN : value);
        faults.forEach((channelType, fault) -> {
            float[][] wires = InMemoryRecording.of(
                            new Simulation(Scenario.of(4).lasting(5).withCells(2)))
                    .values();
            float[] healthy = wires[2];
            wires[2] = generateSignal(healthy.length, t -> fault.applyAsDouble(healthy[t]));
            assertEquals(
                    Map.of(2, channelType), findExcludedChannels(InMemoryRecording.createUnlocated(20_000, wires)));
        });
    }

    @Test
    void keepsChannelsWithCommonGap() {
        for (float fillValue : new float[] {0, Float.NaN}) {
            InMemoryRecording tetrode =
                    InMemoryRecording.of(new Simulation(Scenario.of(4).lasting(5)));
            for (float[] wire : tetrode.values()) {
                Arrays.fill(wire, 20_000, 90_000, fillValue);
            }
            assertEquals(Map.of(), findExcludedChannels(tetrode));
        }
    }

    @Test
    void classifiesZerosAsFlatAndSkipsShortRecordings() {
        assertEquals(
                Map.of(0, ChannelType.FLAT, 1, ChannelType.FLAT),
                findExcludedChannels(InMemoryRecording.createUnlocated(20_000, new float[2][20_000])));
        assertEquals(Map.of(), findExcludedChannels(InMemoryRecording.createUnlocated(20_000, new float[2][10])));
        assertEquals(Map.of(), findExcludedChannels(InMemoryRecording.createUnlocated(20_000, new float[2][0])));
    }
}
