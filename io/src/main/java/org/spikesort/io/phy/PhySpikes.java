package org.spikesort.io.phy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Spikes;
import org.spikesort.io.array.NpyArray;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.text.Table;

/**
 * The curated spikes of any sorter's phy directory.
 *
 * @param spikes the spikes in time order, with the cluster as the unit; probabilities are NaN if none are stored
 * @param templates the cluster of each spike before curation
 */
@SuppressWarnings("ArrayRecordComponent")
public record PhySpikes(Spikes spikes, int[] templates, Map<Integer, String> labels) {
    static final String SPIKE_TIMES_FILE = "spike_times.npy";
    private static final int MAX_CLUSTERS = 1 << 24;

    /** Returns whether {@code directory} is a phy directory. */
    public static boolean existsIn(Path directory) {
        return Files.isRegularFile(directory.resolve(SPIKE_TIMES_FILE));
    }

    /**
     * Returns the parent of {@code path} if it is a {@code params.py}, the argument that phy itself takes; else
     * {@code path}.
     */
    public static Path resolveDirectory(Path path) {
        return FileNames.getName(path).equals(PhyParams.FILE) ? FileNames.getParentDirectory(path) : path;
    }

    /** Reads the spikes and labels in {@code directory}. */
    public static PhySpikes read(Path directory) {
        NpyArray times = new NpyArray(directory.resolve(SPIKE_TIMES_FILE), 1);
        int count = times.getSize(0);
        long[] samples = new long[count];
        boolean ascending = true;
        for (int i = 0; i < count; i++) {
            double time = times.get(i);
            if (time != Math.rint(time) || Math.abs(time) > 0x1p53) {
                throw BadInputException.broken(
                        directory.resolve(SPIKE_TIMES_FILE),
                        "it holds " + time + ", which is not a valid sample index");
            }
            samples[i] = (long) time;
            ascending &= i == 0 || samples[i - 1] <= samples[i];
        }
        IntStream indices = IntStream.range(0, count);
        int[] order = (ascending
                        ? indices
                        : indices.boxed()
                                .sorted(Comparator.comparingLong(i -> samples[i]))
                                .mapToInt(i -> i))
                .toArray();
        Spikes spikes = new Spikes(
                readIds(directory, "spike_clusters.npy", "spike_templates.npy", order),
                IntStream.of(order).mapToLong(i -> samples[i]).toArray(),
                readValues(directory.resolve("amplitudes.npy"), order, 1),
                readValues(directory.resolve("spike_probability.npy"), order, Float.NaN));
        return new PhySpikes(
                spikes, readIds(directory, "spike_templates.npy", "spike_clusters.npy", order), readLabels(directory));
    }

    private static int[] readIds(Path directory, String name, String fallbackName, int[] order) {
        Path file = directory.resolve(Files.exists(directory.resolve(name)) ? name : fallbackName);
        NpyArray stored = new NpyArray(file, 1).requireSize(0, order.length, "spikes");
        return IntStream.of(order).map(i -> stored.getIndex(i, MAX_CLUSTERS)).toArray();
    }

    private static float[] readValues(Path file, int[] order, float defaultValue) {
        float[] values = new float[order.length];
        NpyArray stored = Files.exists(file) ? new NpyArray(file, 1).requireSize(0, order.length, "spikes") : null;
        for (int i = 0; i < values.length; i++) {
            values[i] = stored == null ? defaultValue : (float) stored.get(order[i]);
        }
        return values;
    }

    /**
     * Reads the cluster labels. Kilosort names the column KSLabel until phy first saves, and early phy wrote
     * cluster_groups.csv.
     */
    private static Map<Integer, String> readLabels(Path directory) {
        Map<Integer, String> labels = new HashMap<>();
        for (String name : List.of("cluster_group.tsv", "cluster_groups.csv", "cluster_KSLabel.tsv")) {
            if (Files.exists(directory.resolve(name))) {
                Table table = Table.open(directory.resolve(name), "cluster_id", "group", "KSLabel");
                if (table.getColumnCount() > 0) {
                    int id = table.requireColumn("cluster_id");
                    int label = table.requireColumn("group", "KSLabel");
                    table.forEach(row -> labels.put((int) row.getLong(id), row.getText(label)));
                }
                break;
            }
        }
        return labels;
    }

    /** Returns the label of {@code cluster}, or "unsorted". phy's standard labels are converted to lower case. */
    public String getLabel(int cluster) {
        String label = labels.getOrDefault(cluster, "");
        return label.isEmpty()
                ? "unsorted"
                : label.matches("(?i)good|mua|noise") ? label.toLowerCase(Locale.ROOT) : label;
    }

    /** Returns, by cluster ID, whether the cluster is labelled noise. */
    public boolean[] getNoiseMask() {
        boolean[] noise = new boolean[IntStream.of(spikes.units()).max().orElse(0) + 1];
        for (int cluster : labels.keySet()) {
            if (cluster >= 0 && cluster < noise.length) {
                noise[cluster] = getLabel(cluster).equals("noise");
            }
        }
        return noise;
    }
}
