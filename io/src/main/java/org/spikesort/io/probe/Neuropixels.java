package org.spikesort.io.probe;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.spikesort.io.Probe;

/**
 * The electrode grid of a Neuropixels probe, from imec's table of parts. Positions are relative to the leftmost column
 * and the lowest row, as in ProbeInterface.
 *
 * @param edgeUm the distance from the shank's left edge to the leftmost column
 * @param staggerUm the x offset of even rows relative to odd rows
 * @param channelsPerAdc the number of channels multiplexed on one ADC; 0 if their order is irregular
 */
public record Neuropixels(
        int columns,
        double columnPitchUm,
        double rowPitchUm,
        double edgeUm,
        double staggerUm,
        double shankPitchUm,
        int channelsPerAdc) {
    private static final List<Map.Entry<String, Neuropixels>> PARTS = List.of(
            Map.entry("NP10(0[01]|1[0-4])|PRB_1_.*", new Neuropixels(2, 32, 20, 11, 16, 0, 12)),
            Map.entry("NP101[567]", new Neuropixels(2, 32, 20, 27, 0, 0, 12)),
            Map.entry("NP10[23][01]", new Neuropixels(2, 87, 20, 11, 16, 0, 12)),
            Map.entry("NP10(22|3[23]|4[012]|5[01])", new Neuropixels(2, 103, 20, 11, 0, 0, 12)),
            Map.entry("NP1100", new Neuropixels(8, 6, 6, 14, 0, 0, 12)),
            Map.entry("NP1110", new Neuropixels(8, 6, 6, 15.5, 0, 0, 12)),
            Map.entry("NP1120", new Neuropixels(2, 4.5, 4.5, 6.75, 0, 0, 12)),
            Map.entry("NP1121", new Neuropixels(1, 0, 3, 6.25, 0, 0, 12)),
            Map.entry("NP1122", new Neuropixels(16, 3, 3, 12.5, 0, 0, 12)),
            Map.entry("NP1123", new Neuropixels(12, 4.5, 4.5, 10.25, 0, 0, 12)),
            Map.entry("NP12[01]0", new Neuropixels(2, 32, 31, 36.5, 20, 0, 0)),
            Map.entry("NP1[34]00", new Neuropixels(2, 48, 20, 11, 0, 0, 12)),
            Map.entry("NP20(0[0345]|1[034]|2[01])|PRB2_.*|NP30[12][0-4]", new Neuropixels(2, 32, 15, 27, 0, 250, 16)),
            Map.entry("NP2006", new Neuropixels(2, 32, 15, 11, 16, 0, 16)),
            Map.entry("NP2022", new Neuropixels(2, 20, 15, 11, 16, 2141.45, 16)),
            Map.entry("NP2300", new Neuropixels(2, 48, 15, 11, 0, 0, 16)),
            Map.entry("NP3000", new Neuropixels(1, 0, 15, 59, 0, 0, 0)));

    /** Returns the grid of {@code partNumber}, if it is known. */
    public static Optional<Neuropixels> of(String partNumber) {
        String part = partNumber.toUpperCase(Locale.ROOT);
        return PARTS.stream()
                .filter(entry -> part.matches(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Returns the contact at {@code shank}, {@code column} and {@code row}, wired to {@code channel}. */
    public Probe.Contact createContact(int channel, int shank, int column, int row) {
        return new Probe.Contact(
                channel,
                shank,
                shank * shankPitchUm + column * columnPitchUm + (row % 2 == 0 ? staggerUm : 0),
                row * rowPitchUm);
    }

    /** Returns the ADC delay of {@code readoutChannel} in samples. A 1.0 probe's ADCs use a 13th cycle for the LFP. */
    public double getDelaySamples(int readoutChannel) {
        int cycleCount = channelsPerAdc == 12 ? 13 : channelsPerAdc;
        return cycleCount == 0 ? 0 : (double) (readoutChannel / 2 % channelsPerAdc) / cycleCount;
    }
}
