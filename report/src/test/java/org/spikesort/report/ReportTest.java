package org.spikesort.report;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.spikesort.io.Motion;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Spikes;
import org.spikesort.io.Timeline;
import org.spikesort.io.Unit;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.quality.QualityMetrics;

/** Tests the page's data. The Python tests open the pages that are written here in a browser. */
class ReportTest {
    private static final Path PAGE_DIRECTORY = Path.of("target", "pages");

    @Property(tries = 50, seed = "1")
    void correlogramCountsEveryPairOnce(@ForAll long seed, @ForAll @IntRange(min = 1, max = 7) int binSamples) {
        Random random = new Random(seed);
        UnitSpikeTimes a =
                new UnitSpikeTimes(random.longs(60, 0, 400).sorted().distinct().toArray(), new int[0]);
        UnitSpikeTimes b =
                new UnitSpikeTimes(random.longs(40, 0, 400).sorted().distinct().toArray(), new int[0]);
        for (UnitSpikeTimes other : List.of(a, b)) {
            int[] expected = new int[10];
            for (long reference : a.samples()) {
                for (long sample : other.samples()) {
                    long binDistance = Math.abs(sample - reference) / binSamples;
                    if (binDistance < 5 && (other.equals(b) || sample != reference)) {
                        expected[(int) (sample < reference ? 4 - binDistance : 5 + binDistance)]++;
                    }
                }
            }
            assertArrayEquals(expected, a.computeCorrelogram(other, binSamples, 5));
        }
    }

    @Test
    void pageOf400UnitsIsUnder15MbAtAnyDuration() throws IOException {
        long[] sizes = new long[2];
        long[] valuesRead = new long[2];
        for (int i = 0; i < 2; i++) {
            DriftingRecording recording = new DriftingRecording(384, 400, i == 0 ? 300 : 3000);
            Path page = PAGE_DIRECTORY.resolve(i == 0 ? "units400.html" : "longer.html");
            Report.write(createSorting(recording), page);
            sizes[i] = Files.size(page);
            valuesRead[i] = recording.valuesRead().get();
        }
        assertTrue(sizes[1] < 15e6, "bytes: " + sizes[1]);
        assertEquals(1, (double) sizes[1] / sizes[0], 0.03);
        assertEquals(1, (double) valuesRead[1] / valuesRead[0], 0.03);
    }

    @Test
    void driftMapIsIndependentOfEstimatedMotion() {
        DriftingRecording recording = new DriftingRecording(64, 1, 60);
        Map<String, Object> map = DriftMapData.compute(
                createSorting(recording),
                ChannelGroup.of(recording, recording.probe()).get(0),
                new Timeline(recording));
        float[] times = dequantise(map.get("times"));
        float[] depths = dequantise(map.get("depths"));
        assertEquals(200, times.length);
        for (int i = 0; i < times.length; i++) {
            assertEquals(recording.getDepthUm(0, times[i]), depths[i], 1.5);
        }
    }

    @Test
    void traceSegmentsAvoidUnsortedSpans() {
        DriftingRecording recording = new DriftingRecording(4, 2, 60);
        List<Span> unsorted = List.of(
                new Span(0, 40 * DriftingRecording.RATE_HZ),
                new Span(41 * DriftingRecording.RATE_HZ, 59 * DriftingRecording.RATE_HZ));
        List<Map<String, Object>> segments = TraceSegments.extract(
                createSorting(recording),
                ChannelGroup.of(recording, recording.probe()).get(0),
                unsorted,
                new Timeline(recording));
        assertEquals(3, segments.size());
        for (Map<String, Object> segment : segments) {
            double start = (double) segment.get("start");
            assertTrue((start > 40 && start < 40.9) || (start > 59 && start < 59.9), "start: " + start);
        }
    }

    private static float[] dequantise(Object quantised) {
        Map<?, ?> parts = (Map<?, ?>) quantised;
        ByteBuffer bytes = ByteBuffer.wrap((byte[]) parts.get("int16")).order(ByteOrder.LITTLE_ENDIAN);
        float[] values = new float[bytes.capacity() / 2];
        for (int i = 0; i < values.length; i++) {
            values[i] = bytes.getShort() * (float) parts.get("step");
        }
        return values;
    }

    /** Returns the ground truth of {@code recording} as a sorting, with a deliberately incorrect motion estimate. */
    private static Sorting createSorting(DriftingRecording recording) {
        int count = (int) (recording.samples() / recording.getSpikeInterval());
        float[] ones = new float[count];
        Arrays.fill(ones, 1);
        Spikes spikes = new Spikes(new int[count], new long[count], ones, ones);
        Arrays.setAll(spikes.units(), i -> i % recording.neuronCount());
        Arrays.setAll(spikes.samples(), i -> (long) i * recording.getSpikeInterval());
        List<Unit> units = new ArrayList<>();
        for (int neuron = 0; neuron < recording.neuronCount(); neuron++) {
            int peak = (int)
                    Math.min(recording.channels() - 1, recording.getDepthUm(neuron, 0) / DriftingRecording.PITCH_UM);
            int[] channels = IntStream.range(Math.max(0, peak - 8), Math.min(recording.channels(), peak + 8))
                    .toArray();
            float[][] waveform = new float[channels.length][90];
            for (int c = 0; c < channels.length; c++) {
                for (int t = 0; t < 90; t++) {
                    waveform[c][t] = DriftingRecording.evaluateWaveform(
                            t - 30, (channels[c] - peak) * DriftingRecording.PITCH_UM);
                }
            }
            units.add(new Unit(
                    neuron,
                    neuron % 4 == 0 ? "mua" : "good",
                    0,
                    peak,
                    count / recording.neuronCount(),
                    Map.of("snr", 7.0 + neuron % 9),
                    channels,
                    waveform));
        }
        // A saved model can hold a unit that never fires.
        units.add(new Unit(units.size(), "mua", 0, 0, 0, Map.of(), new int[] {0, 1}, new float[2][90]));
        return new Sorting(
                recording,
                recording.probe(),
                units,
                QualityMetrics.COLUMNS,
                spikes,
                new Spikes(new int[0], new long[0], new float[0], new float[0]),
                Map.of(0, List.of(new Span(DriftingRecording.RATE_HZ, 3 * DriftingRecording.RATE_HZ))),
                List.of(new Motion(0, new double[] {1, 50}, new double[] {100, 500}, new float[][] {{0, 0}, {-9, -5}})),
                List.of(),
                Map.of("runner", "threads(1)"),
                Map.of());
    }
}
