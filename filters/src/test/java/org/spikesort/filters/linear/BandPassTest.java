package org.spikesort.filters.linear;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.InMemorySource;

/** Compares with SciPy's output, which src/test/python/band_pass.py writes. */
class BandPassTest {
    private static final int SAMPLE_COUNT = 4000;
    private static final int HEADER_LENGTH = 4;

    /** The filter is linear and removes a constant, so SciPy's one channel serves for all gains and offsets. */
    private static InMemorySource generateInput(int channelCount, float offset) {
        float[][] values = new float[channelCount][SAMPLE_COUNT];
        for (int c = 0; c < channelCount; c++) {
            for (int t = 0; t < SAMPLE_COUNT; t++) {
                values[c][t] = computeGain(c) * ((long) t * t * 7919 % 10007 % 201 - 100) + offset;
            }
        }
        return new InMemorySource(values);
    }

    private static float computeGain(int channel) {
        return 1 - channel / 16f * (channel % 2 == 0 ? 1 : -0.5f);
    }

    private static List<double[]> readExpectedRows() throws IOException {
        try (InputStream in = BandPassTest.class.getResourceAsStream("band-pass.txt")) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> Arrays.stream(line.split(" ", -1))
                            .mapToDouble(Double::parseDouble)
                            .toArray())
                    .toList();
        }
    }

    /** The input's standard deviation is 58, so even at the largest offset the tolerance is below 1% of it. */
    @ParameterizedTest
    @CsvSource({
        "1, 0, 1, 0.02",
        "4, 0, 1, 0.02",
        "19, 0, 1, 0.02",
        "4, 0, 2, 0.02",
        "19, 0, 2, 0.02",
        "19, 0, 8, 0.02",
        "1, 32000, 1, 0.5",
        "19, -32000, 2, 0.5"
    })
    void spanMatchesSciPyFilterOfWholeSignal(int channelCount, float offset, int step, double tolerance)
            throws IOException {
        InMemorySource input = generateInput(channelCount, offset);
        List<double[]> expectedRows = readExpectedRows();
        assertEquals(15, expectedRows.size());
        for (double[] expectedRow : expectedRows) {
            Signal out = Signal.zeros(
                    channelCount, (expectedRow.length - HEADER_LENGTH) / step, (long) expectedRow[3] / step);
            new BandPass(expectedRow[0], expectedRow[1], expectedRow[2], step).apply(input, out);
            for (int c = 0; c < channelCount; c++) {
                for (int t = 0; t < out.length(); t++) {
                    assertEquals(
                            computeGain(c) * expectedRow[HEADER_LENGTH + t * step],
                            out.values()[out.indexOf(c, t)],
                            tolerance,
                            expectedRow[0] + " Hz from sample " + expectedRow[3]);
                }
            }
        }
    }

    @Test
    void writesZerosBeyondSourceEndsAtAnyDecimation() {
        InMemorySource input = generateInput(19, 500);
        Signal whole = Signal.zeros(19, SAMPLE_COUNT, 0);
        new BandPass(30000, 250, 4000).apply(input, whole);
        for (int step : new int[] {1, 3, 7}) {
            for (long start :
                    new long[] {-5000, -700, -100, SAMPLE_COUNT / step - 100, SAMPLE_COUNT / step + 10, 9000}) {
                Signal out = Signal.zeros(19, 600, start);
                Arrays.fill(out.values(), Float.NaN);
                new BandPass(30000, 250, 4000, step).apply(input, out);
                for (int i = 0; i < out.values().length; i++) {
                    int t = (int) (start + i % 600) * step;
                    float expected = t < 0 || t >= SAMPLE_COUNT ? 0 : whole.values()[whole.indexOf(i / 600, t)];
                    assertEquals(expected, out.values()[i], 0.02);
                }
            }
        }
    }
}
