package org.spikesort.validation.scoring;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Spikes;
import org.spikesort.io.neuroscope.NeurosuiteSpikes;
import org.spikesort.io.phy.PhyDirectory;
import org.spikesort.io.phy.PhyParams;
import org.spikesort.io.phy.PhySpikes;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.io.results.ResultTables;
import org.spikesort.io.results.RunFile;
import org.spikesort.io.text.Text;

/**
 * A sorter's spikes, with the recording metadata that scoring needs.
 *
 * @param samples the recording's length in samples, or {@code Long.MAX_VALUE} if unknown
 * @param excluded the disjoint spans that the user excluded, without the sorter's own artefact masks
 */
public record SortedSpikes(Spikes spikes, double rateHz, long samples, List<Span> excluded) {
    /** Takes the spikes and recording metadata of {@code sorting}. */
    public static SortedSpikes of(Sorting sorting) {
        Recording recording = sorting.recording();
        return new SortedSpikes(sorting.spikes(), recording.rateHz(), recording.samples(), recording.excluded());
    }

    /**
     * Reads a result directory, a phy directory, NeuroSuite files, or a table of {@code unit} and {@code sample}.
     *
     * @param rateHz the sampling rate; required for a table, and for NeuroSuite files without an {@code .xml}
     */
    public static SortedSpikes read(Path path, @Nullable Double rateHz) {
        Path directory = PhySpikes.resolveDirectory(path);
        if (!Files.exists(path)) {
            throw new BadInputException(path + " does not exist. Check the path.");
        } else if (PhySpikes.existsIn(directory)) {
            return readPhyDirectory(directory);
        }
        Optional<NeurosuiteSpikes> neurosuite = RunFile.existsIn(path) ? Optional.empty() : NeurosuiteSpikes.find(path);
        if (neurosuite.isPresent()) {
            return new SortedSpikes(
                    neurosuite.get().readSpikes(),
                    rateHz == null ? neurosuite.get().readRateHz() : rateHz,
                    Long.MAX_VALUE,
                    List.of());
        } else if (Files.isDirectory(path)) {
            return readResultDirectory(path);
        } else if (rateHz == null) {
            throw new BadInputException(
                    path + " does not state its sampling rate. Give --rate HZ, or the result's directory.");
        }
        return new SortedSpikes(ResultTables.readSpikes(path), rateHz, Long.MAX_VALUE, List.of());
    }

    /** Reads a phy directory, omitting clusters labelled as noise and spikes at negative samples. */
    private static SortedSpikes readPhyDirectory(Path directory) {
        PhySpikes phy = PhySpikes.read(directory);
        Spikes all = phy.spikes();
        boolean[] noise = phy.getNoiseMask();
        List<Spikes.Row> rows = new ArrayList<>();
        for (int i = 0; i < all.count(); i++) {
            if (!noise[all.units()[i]] && all.samples()[i] >= 0) {
                float probability = Float.isNaN(all.probabilities()[i]) ? 1 : all.probabilities()[i];
                rows.add(new Spikes.Row(all.units()[i], all.samples()[i], all.amplitudes()[i], probability));
            }
        }
        return new SortedSpikes(
                Spikes.inTimeOrder(rows),
                new PhyParams(directory).getRateHz(),
                Long.MAX_VALUE,
                PhyDirectory.readExcludedSpans(directory));
    }

    /** Reads a result directory written by {@code run}. */
    private static SortedSpikes readResultDirectory(Path directory) {
        RunFile run = RunFile.read(directory);
        return new SortedSpikes(
                ResultFolder.readSpikes(directory), run.getRateHz(), run.getSampleCount(), run.getExcludedSpans());
    }

    /** Throws {@link BadInputException} if {@code other} differs from the sorted recording in rate or length. */
    public void requireSameClock(Recording other) {
        if (Math.abs(other.rateHz() / rateHz - 1) > 1e-9 || (samples != Long.MAX_VALUE && other.samples() != samples)) {
            throw new BadInputException("The sorted recording has " + (samples == Long.MAX_VALUE ? "" : samples + " ")
                    + "samples at " + Text.formatNumber(rateHz)
                    + " Hz, but the intracellular one has " + other.samples() + " at "
                    + Text.formatNumber(other.rateHz())
                    + " Hz. Give the recording that was sorted, or one sampled alongside it.");
        }
    }

    /** Returns {@code truth} without the spikes in {@code excluded} spans, and without cells that have none left. */
    public GroundTruth covered(GroundTruth truth) {
        NavigableMap<Long, Long> endsByStart = new TreeMap<>();
        excluded.forEach(span -> endsByStart.put(span.start(), span.end()));
        List<GroundTruth.Cell> cells = truth.cells().stream()
                .map(cell -> new GroundTruth.Cell(
                        cell.name(),
                        Arrays.stream(cell.samples())
                                .filter(sample -> !isWithin(endsByStart, sample))
                                .toArray(),
                        cell.xUm(),
                        cell.yUm()))
                .filter(cell -> cell.samples().length > 0)
                .toList();
        if (cells.isEmpty()) {
            throw new BadInputException("No true spike lies in the part of the recording that was sorted.");
        }
        return new GroundTruth(cells);
    }

    private static boolean isWithin(NavigableMap<Long, Long> endsByStart, long sample) {
        Map.Entry<Long, Long> span = endsByStart.floorEntry(sample);
        return span != null && sample < span.getValue();
    }
}
