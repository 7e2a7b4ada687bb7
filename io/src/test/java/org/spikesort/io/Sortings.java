package org.spikesort.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.spikesort.io.results.Snippets;

/** Synthetic sortings for the tests of the writers. */
public final class Sortings {
    private Sortings() {}

    /** Creates units on two tetrodes of a nine-channel file. Unit u fires every {@code 200 + u} samples. */
    public static Sorting of(Recording recording, int unitCount) {
        List<Probe.Contact> contacts = new ArrayList<>();
        for (int c = 1; c < 9; c++) {
            contacts.add(new Probe.Contact(c, (c - 1) / 4, 10.0 * c, 25.0 * c));
        }
        List<Unit> units = new ArrayList<>();
        List<long[]> spikes = new ArrayList<>();
        for (int u = 0; u < unitCount; u++) {
            int firstSpikeIndex = spikes.size();
            for (long t = 100L + u; t < recording.samples(); t += 200 + u) {
                spikes.add(new long[] {t, u});
            }
            int[] channels = u % 2 == 0 ? new int[] {1, 2, 3, 4} : new int[] {6, 7, 8};
            float[][] waveform = new float[channels.length][30];
            waveform[1][10] = -100 - u;
            units.add(new Unit(
                    u,
                    u % 3 == 0 ? "good" : "mua",
                    u % 2,
                    channels[1],
                    spikes.size() - firstSpikeIndex,
                    Map.of("rate_hz", 2.5, "snr", 8.25, "refractory_violations", 0.001),
                    channels,
                    waveform,
                    u % 3 == 0 ? "" : "few_spikes"));
        }
        spikes.sort(Comparator.comparingLong(spike -> spike[0]));
        float[] constantValues = new float[spikes.size()];
        Arrays.fill(constantValues, 0.75f);
        Spikes unitSpikes = new Spikes(
                spikes.stream().mapToInt(spike -> (int) spike[1]).toArray(),
                spikes.stream().mapToLong(spike -> spike[0]).toArray(),
                constantValues,
                constantValues);
        Spikes background = new Spikes(new int[0], new long[0], new float[0], new float[0]);
        List<UnitColumn> columns = new ArrayList<>(UnitColumn.BASIC);
        columns.add(UnitColumn.measure("rate_hz", "Its mean rate.", 4));
        columns.add(UnitColumn.measure("snr", "Its amplitude over the noise.", 2));
        columns.add(UnitColumn.measure("refractory_violations", "Its fraction of short intervals.", 5));
        return new Sorting(
                recording,
                new Probe(contacts, true),
                units,
                columns,
                unitSpikes,
                background,
                Map.of(1, List.of(new Span(0, 50))),
                unitCount == 1
                        ? List.of(new Motion(
                                1, new double[] {0.25, 0.75}, new double[] {100}, new float[][] {{0}, {-2.5f}}))
                        : List.of(),
                List.of("A note."),
                Map.of("runner", "threads(1)"),
                Map.of("learning", 0.5),
                Map.of(
                        1,
                        List.of(
                                new MaskedSpan(0, 20, MaskedSpan.Reason.MISSING_DATA),
                                new MaskedSpan(20, 50, MaskedSpan.Reason.PULSE_ARTEFACT))));
    }

    /** Creates snippets that equal their unit's waveform, with components that select samples 10 to 12. */
    public static Snippets createSnippets(Sorting sorting) {
        float[] components = new float[90];
        components[10] = components[41] = components[72] = 1;
        return new Snippets() {
            @Override
            public int length() {
                return 30;
            }

            @Override
            public int samplesBeforePeak() {
                return 10;
            }

            @Override
            public float[] components() {
                return components;
            }

            @Override
            public void forEach(Visitor visitor) throws IOException {
                for (int spike = 0; spike < sorting.spikes().count(); spike++) {
                    float[][] waveform =
                            sorting.units().get(sorting.spikes().units()[spike]).waveform();
                    float[] values = new float[30 * waveform.length];
                    System.arraycopy(waveform[1], 0, values, 30, 30);
                    visitor.visit(spike, values);
                }
            }
        };
    }

    /** Writes a one-second, nine-channel file of zeros into {@code directory}, and opens it. */
    public static Recording createRecording(Path directory) throws IOException {
        Path file = Files.write(directory.resolve("mouse, 1.dat"), new byte[9 * 2 * 20_000]);
        return Recordings.open(
                file, new ReadOptions().rateHz(20_000.0).channelCount(9).uvPerCount(0.5));
    }
}
