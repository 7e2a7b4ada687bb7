package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Spikes;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.sorter.Journal;
import org.spikesort.sorter.LiveSorter;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.SortModel;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

/** Learns a model on the first half of a recording, and tests it on the second half. */
class SavedModelTest {
    private static final Runner RUNNER = Runner.threads(2);
    private static final Simulation TETRODES =
            new Simulation(Scenario.of(4).lasting(60).withSeed(11));
    private static final long HALF = TETRODES.samples() / 2;

    @TempDir
    static Path directory;

    private static Sorter.Learned learned;
    private static SortModel model;

    @BeforeAll
    static void learnModel() {
        learned = learnModel(readSegment(TETRODES, 0, HALF, TETRODES.probe()));
        learned.model().save(directory.resolve("model"));
        model = SortModel.load(directory.resolve("model"));
    }

    private static Sorter.Learned learnModel(Recording recording) {
        return Sorter.learn(recording, Settings.DEFAULT, RUNNER, Progress.NONE, Journal.none());
    }

    private static InMemoryRecording readSegment(Recording recording, long from, long length, Probe probe) {
        float[][] values = new float[recording.channels()][(int) length];
        for (int c = 0; c < values.length; c++) {
            recording.read(from, (int) length, new int[] {c}, values[c], 0);
        }
        return new InMemoryRecording(values, recording.rateHz(), probe);
    }

    private static InMemoryRecording readSecondHalf() {
        return readSegment(TETRODES, HALF, HALF, TETRODES.probe());
    }

    private static Score scoreSegment(Simulation simulation, long from, long length, Spikes spikes) {
        List<GroundTruth.Cell> cells = new ArrayList<>();
        for (GroundTruth.Cell cell : simulation.truth().cells()) {
            long[] samples = Arrays.stream(cell.samples())
                    .map(sample -> sample - from)
                    .filter(sample -> sample >= 0 && sample < length)
                    .toArray();
            cells.add(new GroundTruth.Cell(cell.name(), samples, cell.xUm(), cell.yUm()));
        }
        return Scorer.score(new GroundTruth(cells), spikes, simulation.rateHz());
    }

    private static List<OptionalInt> getMatchedUnits(Score score) {
        return score.cells().stream().map(cell -> cell.unit()).toList();
    }

    private static void assertSameUnits(Spikes spikes, double accuracyTolerance) {
        Score first = scoreSegment(TETRODES, 0, HALF, learned.sorting().spikes());
        Score second = scoreSegment(TETRODES, HALF, HALF, spikes);
        assertEquals(getMatchedUnits(first), getMatchedUnits(second));
        assertTrue(second.accuracy() > 0.99 - accuracyTolerance, "accuracy " + second.accuracy());
    }

    private static Sorting applyModel(Recording recording) {
        return model.apply(recording, RUNNER, Progress.NONE);
    }

    @Test
    void loadedModelMatchesInMemoryModel() {
        Sorting sorting = applyModel(readSecondHalf());
        assertSameUnits(sorting.spikes(), 0);
        Spikes unsaved = learned.model()
                .apply(readSecondHalf(), Runner.threads(1), Progress.NONE)
                .spikes();
        assertArrayEquals(unsaved.samples(), sorting.spikes().samples());
        assertArrayEquals(unsaved.probabilities(), sorting.spikes().probabilities());
    }

    /** The file was learned on the first half. Never regenerate it: it tests compatibility with users' saved models. */
    @Test
    void appliesModelOfFormatVersionOne() {
        Sorting sorting = SortModel.load(Path.of("src/test/resources/tetrode-v1.model"))
                .apply(readSecondHalf(), RUNNER, Progress.NONE);
        assertEquals(List.of(), sorting.notes());
        assertTrue(scoreSegment(TETRODES, HALF, HALF, sorting.spikes()).accuracy() > 0.99);
    }

    @Test
    void adaptsToHigherNoise() {
        InMemoryRecording noisy = readSecondHalf();
        Random random = new Random(1);
        for (float[] channel : noisy.values()) {
            for (int t = 0; t < channel.length; t++) {
                channel[t] += (float) (60 * random.nextGaussian());
            }
        }
        Sorting sorting = applyModel(noisy);
        assertTrue(
                sorting.notes().toString().contains("times the model's"),
                sorting.notes().toString());
        assertSameUnits(sorting.spikes(), 0.03);
    }

    @Test
    void excludesMaskedSpansFromNoiseEstimate() {
        InMemoryRecording chewing = readSecondHalf();
        Random random = new Random(1);
        int period = (int) (0.15 * chewing.rateHz());
        for (int t = 0; t < 0.6 * HALF; t++) {
            float artefact = t % period < period / 8 ? (float) (2000 * random.nextGaussian()) : 0;
            for (float[] channel : chewing.values()) {
                channel[t] += artefact;
            }
        }
        Sorting masked = applyModel(chewing);
        assertTrue(!masked.masked().isEmpty());
        assertEquals(getMaxSnr(applyModel(readSecondHalf())), getMaxSnr(masked), 0.04 * getMaxSnr(masked));
    }

    private static double getMaxSnr(Sorting sorting) {
        return sorting.units().stream()
                .mapToDouble(unit -> unit.measure("snr"))
                .max()
                .orElseThrow();
    }

    @Test
    void addsUnitForNewCellAndPreservesOthers() {
        InMemoryRecording both = readSecondHalf();
        Simulation other =
                new Simulation(Scenario.of(4).lasting(30).withSeed(13).withCells(1));
        InMemoryRecording added = InMemoryRecording.of(other);
        for (int c = 0; c < 4; c++) {
            for (int t = 0; t < HALF; t++) {
                both.values()[c][t] += added.values()[c][t] * 0.7f;
            }
        }
        Spikes spikes = applyModel(both).spikes();
        assertSameUnits(spikes, 0.02);
        Score.Cell newCell = scoreSegment(other, 0, HALF, spikes).cells().get(0);
        assertTrue(
                newCell.all().accuracy() > 0.9
                        && newCell.unit().orElse(0) >= learned.sorting().units().size(),
                newCell.toString());
    }

    @Test
    void keepsEmptyUnitsOnZeroSignal() {
        Sorting sorting = applyModel(new InMemoryRecording(new float[4][20000], TETRODES.rateHz(), TETRODES.probe()));
        assertEquals(learned.sorting().units().size(), sorting.units().size());
        assertEquals(0, sorting.spikes().count());
        ResultFolder.write(sorting, directory.resolve("silent"), false);
        assertEquals(0, ResultFolder.readSpikes(directory.resolve("silent")).count());
    }

    @Test
    void rejectsMismatchedRecordingFormatWithCause() {
        float[][] values = new float[4][100];
        List<Probe.Contact> moved = new ArrayList<>(TETRODES.probe().contacts());
        moved.set(2, new Probe.Contact(2, 0, 500, 500));
        Map.of(
                        "4 stored channels",
                                new InMemoryRecording(new float[5][100], TETRODES.rateHz(), Probe.unlocated(5)),
                        "12345 Hz", new InMemoryRecording(values, 12345, TETRODES.probe()),
                        "another probe", new InMemoryRecording(values, TETRODES.rateHz(), new Probe(moved, true)),
                        "channels 3", new InMemoryRecording(values, TETRODES.rateHz(), Probe.unlocated(3)))
                .forEach((cause, recording) -> {
                    String message = assertThrows(BadInputException.class, () -> applyModel(recording))
                            .getMessage();
                    assertTrue(message.contains(cause), message);
                });
    }

    @Test
    void matchesUnitsAfterProbeDisplacement() {
        Simulation longer = new Simulation(Scenario.of(32).lasting(30).withSeed(12));
        long half = longer.samples() / 2;
        Probe probe = new Probe(longer.probe().contacts().subList(0, 28), true);
        Sorter.Learned before = learnModel(selectChannels(readSegment(longer, 0, half, probe), 0));
        Sorting after =
                before.model().apply(selectChannels(readSegment(longer, half, half, probe), 2), RUNNER, Progress.NONE);
        assertTrue(
                after.notes().toString().contains("learned anew"), after.notes().toString());
        List<OptionalInt> first =
                getMatchedUnits(scoreSegment(longer, 0, half, before.sorting().spikes()));
        List<OptionalInt> second = getMatchedUnits(scoreSegment(longer, half, half, after.spikes()));
        long same = IntStream.range(0, first.size())
                .filter(i -> first.get(i).isPresent() && first.get(i).equals(second.get(i)))
                .count();
        assertTrue(same >= 0.8 * first.size(), first + " became " + second);
    }

    /** Selects as many consecutive channels as the probe has contacts, starting at {@code firstChannel}. */
    private static InMemoryRecording selectChannels(InMemoryRecording all, int firstChannel) {
        int count = all.probe().contacts().size();
        return new InMemoryRecording(
                Arrays.copyOfRange(all.values(), firstChannel, firstChannel + count), all.rateHz(), all.probe());
    }

    @Test
    void findsSameUnitsLive() {
        InMemoryRecording half = readSecondHalf();
        float[] frames = new float[4 * (int) HALF];
        for (int i = 0; i < frames.length; i++) {
            frames[i] = half.values()[i % 4][i / 4];
        }
        List<LiveSorter.Spike> spikes = new ArrayList<>();
        LiveSorter sorter = new LiveSorter(model, LiveSorter.DEFAULT_LATENCY_MS, spikes::add);
        sorter.accept(frames, (int) HALF);
        sorter.finish();
        int[] units = spikes.stream().mapToInt(LiveSorter.Spike::unit).toArray();
        long[] samples = spikes.stream().mapToLong(LiveSorter.Spike::sample).toArray();
        assertSameUnits(new Spikes(units, samples, new float[units.length], new float[units.length]), 0.01);
    }

    @Test
    void emitsLiveSpikesInOrderWithinNineMilliseconds() {
        InMemoryRecording half = readSecondHalf();
        long[] now = {0};
        List<Long> samples = new ArrayList<>();
        LiveSorter sorter = new LiveSorter(model, LiveSorter.DEFAULT_LATENCY_MS, spike -> {
            assertTrue((double) (now[0] - spike.sample()) < 0.009 * half.rateHz());
            samples.add(spike.sample());
        });
        float[] frame = new float[4];
        for (; now[0] < 5 * half.rateHz(); now[0]++) {
            half.read(now[0], 1, new int[] {0, 1, 2, 3}, frame, 0);
            sorter.accept(frame, 1);
        }
        assertTrue(samples.size() > 50);
        assertEquals(samples.stream().sorted().toList(), samples);
    }
}
