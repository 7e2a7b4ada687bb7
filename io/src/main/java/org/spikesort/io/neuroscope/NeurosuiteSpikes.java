package org.spikesort.io.neuroscope;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Spikes;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.text.Table;

/** Reads the {@code base.res.N} and {@code base.clu.N} files of any sorter. */
public final class NeurosuiteSpikes {
    private static final Pattern NAME = Pattern.compile("(?s)(.+)\\.(res|clu)((?:\\.\\d{1,4})?)");
    private static final int MAX_CLUSTERS = 100_000;

    private final Path base;

    /** The file name suffix of each group: empty, or a dot and the group number. */
    private final List<String> groupSuffixes;

    private NeurosuiteSpikes(Path base, List<String> groupSuffixes) {
        this.base = base;
        this.groupSuffixes = groupSuffixes;
    }

    /**
     * Finds all groups in the directory {@code path}, or the one group of a {@code .res} or {@code .clu} file. Returns
     * empty if there is none.
     */
    public static Optional<NeurosuiteSpikes> find(Path path) {
        List<Matcher> names = (Files.isDirectory(path) ? FileNames.listEntries(path) : List.of(path))
                .stream()
                        .map(file -> NAME.matcher(FileNames.getName(file)))
                        .filter(Matcher::matches)
                        .toList();
        if (names.stream().map(name -> name.group(1)).distinct().count() > 1) {
            throw new BadInputException(path + " holds the .res files of several recordings. Give one .res file.");
        }
        Path directory = Files.isDirectory(path) ? path : FileNames.getParentDirectory(path);
        List<String> groupSuffixes =
                names.stream().map(name -> name.group(3)).distinct().toList();
        return names.stream()
                .findFirst()
                .map(name -> new NeurosuiteSpikes(directory.resolve(name.group(1)), groupSuffixes));
    }

    /** Reads the sampling rate from {@code base.xml}. */
    public double readRateHz() {
        Path xml = Path.of(base + ".xml");
        if (!Files.exists(xml)) {
            throw new BadInputException("There is no " + xml + " to give the sampling rate. Give --rate HZ.");
        }
        return NeuroscopeXml.read(xml).rateHz();
    }

    /**
     * Reads the spikes of all clusters except 0 and 1. The unit ID is the cluster number, plus 100,000 times the group
     * number if there are several groups.
     */
    public Spikes readSpikes() {
        List<Spikes.Row> rows = new ArrayList<>();
        for (String suffix : groupSuffixes) {
            Path clu = Path.of(base + ".clu" + suffix);
            long[] samples = readColumn(Path.of(base + ".res" + suffix), Long.MAX_VALUE);
            long[] clusters = readColumn(clu, MAX_CLUSTERS);
            if (samples.length > 0 && clusters.length != samples.length + 1) {
                throw BadInputException.broken(
                        clu,
                        "it has " + clusters.length + " lines, expected the cluster count and one line for each of "
                                + samples.length + " spikes");
            }
            int unitOffset = groupSuffixes.size() > 1 && !suffix.isEmpty()
                    ? MAX_CLUSTERS * Integer.parseInt(suffix.substring(1))
                    : 0;
            for (int i = 0; i < samples.length; i++) {
                if (clusters[i + 1] >= NeurosuiteWriter.FIRST_CLUSTER) {
                    rows.add(new Spikes.Row(unitOffset + (int) clusters[i + 1], samples[i], 1, 1));
                }
            }
        }
        return Spikes.inTimeOrder(rows);
    }

    private static long[] readColumn(Path file, long upperBound) {
        Table table = Table.open(file);
        if (table.getColumnCount() > 1) {
            throw BadInputException.broken(file, "it has " + table.getColumnCount() + " numbers on a line, expected 1");
        }
        LongStream.Builder values = LongStream.builder();
        table.forEach(row -> {
            long value = row.getLong(0);
            if (value < 0 || value >= upperBound) {
                throw row.createError(value + " is out of range for a sample index or cluster number.");
            }
            values.add(value);
        });
        return values.build().toArray();
    }
}
