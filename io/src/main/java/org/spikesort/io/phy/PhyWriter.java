package org.spikesort.io.phy;

import static org.spikesort.io.array.NpyWriter.Type.F4;
import static org.spikesort.io.array.NpyWriter.Type.I4;
import static org.spikesort.io.array.NpyWriter.Type.I8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.spikesort.compute.statistics.MultichannelWaveform;
import org.spikesort.io.Probe;
import org.spikesort.io.Sorting;
import org.spikesort.io.Spikes;
import org.spikesort.io.Unit;
import org.spikesort.io.array.NpyWriter;
import org.spikesort.io.results.Snippets;

/** Writes a sorting as a phy directory. A unit's ID is both its template ID and its cluster ID. */
public final class PhyWriter {
    private static final double SHANK_PITCH_UM = 200;
    private static final double ROW_PITCH_UM = 20;

    private final Sorting sorting;
    private final Snippets snippets;
    private final Path directory;
    private final List<Unit> units;
    private final List<Probe.Contact> contacts;

    /** For each recording channel, its index in {@code contacts}. */
    private final int[] contactIndices;

    /** At least 2: phylib squeezes its arrays, so a single template is padded with an unused second one. */
    private final int templateCount;

    private PhyWriter(Sorting sorting, Snippets snippets, Path directory) {
        this.sorting = sorting;
        this.snippets = snippets;
        this.directory = directory;
        units = sorting.units();
        contacts = sorting.electrodes().contacts();
        templateCount = Math.max(2, units.size());
        contactIndices = new int[sorting.recording().channels()];
        for (int i = 0; i < contacts.size(); i++) {
            contactIndices[contacts.get(i).channel()] = i;
        }
    }

    /** Creates {@code directory} and writes the files of {@code sorting} into it. */
    public static void write(Sorting sorting, Snippets snippets, Path directory) throws IOException {
        Files.createDirectory(directory);
        Files.writeString(directory.resolve(PhyParams.FILE), PhyParams.formatParams(sorting.recording()));
        PhyProvenance.write(sorting, directory);
        PhyWriter writer = new PhyWriter(sorting, snippets, directory);
        writer.writeSpikes();
        writer.writeChannels();
        writer.writeTemplates();
        writer.writeSimilarities();
        writer.writeFeatures();
    }

    private void writeSpikes() throws IOException {
        Spikes spikes = sorting.spikes();
        int count = spikes.count();
        NpyWriter.writeVector(directory.resolve("spike_times.npy"), I8, count, i -> (double) spikes.samples()[i]);
        NpyWriter.writeVector(directory.resolve("spike_templates.npy"), I4, count, i -> spikes.units()[i]);
        NpyWriter.writeVector(directory.resolve("spike_clusters.npy"), I4, count, i -> spikes.units()[i]);
        NpyWriter.writeVector(directory.resolve("amplitudes.npy"), F4, count, i -> spikes.amplitudes()[i]);
        NpyWriter.writeVector(directory.resolve("spike_probability.npy"), F4, count, i -> spikes.probabilities()[i]);
        StringBuilder labels = new StringBuilder("cluster_id\tgroup\n");
        for (Unit unit : units) {
            labels.append(unit.id()).append('\t').append(unit.label()).append('\n');
        }
        Files.writeString(directory.resolve("cluster_group.tsv"), labels);
    }

    private void writeChannels() throws IOException {
        int count = contacts.size();
        NpyWriter.writeVector(
                directory.resolve("channel_map.npy"),
                I4,
                count,
                c -> contacts.get(c).channel());
        NpyWriter.writeVector(
                directory.resolve("channel_shanks.npy"),
                I4,
                count,
                c -> contacts.get(c).group());
        Set<List<Float>> positions = new HashSet<>();
        for (Probe.Contact contact : contacts) {
            positions.add(List.of((float) contact.xUm(), (float) contact.yUm()));
        }
        // phy requires distinct positions. If any coincide, each group is laid out as a column.
        boolean distinct = positions.size() == count;
        int[] rows =
                new int[contacts.stream().mapToInt(Probe.Contact::group).max().orElse(0) + 1];
        try (NpyWriter out = new NpyWriter(directory.resolve("channel_positions.npy"), F4, count, 2)) {
            for (Probe.Contact contact : contacts) {
                out.put(distinct ? contact.xUm() : SHANK_PITCH_UM * contact.group());
                out.put(distinct ? contact.yUm() : ROW_PITCH_UM * rows[contact.group()]++);
            }
        }
    }

    /**
     * Writes the templates. phy centres raw snippets on the spike time, so leading zeros centre each waveform's
     * extremum.
     */
    private void writeTemplates() throws IOException {
        int padding = snippets.length() - 2 * snippets.samplesBeforePeak();
        int length = padding + snippets.length();
        float[] row = new float[contacts.size()];
        try (NpyWriter out = new NpyWriter(directory.resolve("templates.npy"), F4, templateCount, length, row.length)) {
            for (int u = 0; u < templateCount; u++) {
                Arrays.fill(row, 0);
                for (int t = -padding; t < snippets.length(); t++) {
                    for (int c = 0; t >= 0 && c < getChannels(u).length; c++) {
                        row[contactIndices[getChannels(u)[c]]] = units.get(u).waveform()[c][t];
                    }
                    for (float value : row) {
                        out.put(value);
                    }
                }
            }
        }
    }

    private int[] getChannels(int template) {
        return template < units.size() ? units.get(template).channels() : new int[0];
    }

    /** Writes the cosine similarity of each pair of templates, from which phy suggests merges. */
    private void writeSimilarities() throws IOException {
        MultichannelWaveform[] waveforms = new MultichannelWaveform[templateCount];
        Arrays.setAll(
                waveforms,
                u -> u < units.size()
                        ? new MultichannelWaveform(getChannels(u), units.get(u).waveform())
                        : MultichannelWaveform.ZERO);
        try (NpyWriter out =
                new NpyWriter(directory.resolve("similar_templates.npy"), F4, templateCount, templateCount)) {
            for (int a = 0; a < templateCount; a++) {
                for (int b = 0; b < templateCount; b++) {
                    out.put(waveforms[a].computeCosineSimilarity(waveforms[b]));
                }
            }
        }
    }

    /**
     * Writes the PC features, on each template's channels in order of decreasing amplitude. Channel index -1 is
     * padding.
     */
    private void writeFeatures() throws IOException {
        int width =
                units.stream().mapToInt(unit -> unit.channels().length).max().orElse(1);
        List<int[]> orders = new ArrayList<>();
        try (NpyWriter out = new NpyWriter(directory.resolve("pc_feature_ind.npy"), I4, templateCount, width)) {
            for (int u = 0; u < templateCount; u++) {
                int[] order =
                        u < units.size() ? sortChannelsByAmplitude(units.get(u).waveform()) : new int[0];
                orders.add(order);
                for (int c = 0; c < width; c++) {
                    out.put(c < order.length ? contactIndices[getChannels(u)[order[c]]] : -1);
                }
            }
        }
        Spikes spikes = sorting.spikes();
        Path file = directory.resolve("pc_features.npy");
        try (NpyWriter out = new NpyWriter(file, F4, spikes.count(), Snippets.COMPONENT_COUNT, width)) {
            snippets.forEach((spike, values) -> {
                int[] order = orders.get(spikes.units()[spike]);
                for (int k = 0; k < Snippets.COMPONENT_COUNT; k++) {
                    for (int c = 0; c < width; c++) {
                        out.put(c < order.length ? snippets.computeFeature(values, order[c], k) : 0);
                    }
                }
            });
        }
    }

    private int[] sortChannelsByAmplitude(float[][] waveform) {
        return IntStream.range(0, waveform.length)
                .boxed()
                .sorted(Comparator.comparingDouble(c -> -Math.abs(waveform[c][snippets.samplesBeforePeak()])))
                .mapToInt(c -> c)
                .toArray();
    }
}
