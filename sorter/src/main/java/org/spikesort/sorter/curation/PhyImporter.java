package org.spikesort.sorter.curation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.spikesort.compute.Runner;
import org.spikesort.io.Origin;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.io.Spikes;
import org.spikesort.io.Unit;
import org.spikesort.io.UnitColumn;
import org.spikesort.io.phy.PhyDirectory;
import org.spikesort.io.phy.PhySpikes;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.NoiseLevels;
import org.spikesort.sorter.preprocessing.PassBand;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.preprocessing.TileOptions;
import org.spikesort.sorter.quality.LabelReason;
import org.spikesort.sorter.quality.QualityInput;
import org.spikesort.sorter.quality.QualityMetrics;
import org.spikesort.sorter.spikes.SpikeTrain;
import org.spikesort.sorter.units.UnitOptions;
import org.spikesort.sorter.waveforms.MeanWaveform;

/**
 * Reads any sorter's phy directory as a {@link Sorting}, with its merges, splits and labels, and computes its metrics.
 */
public final class PhyImporter {
    private static final String CLUSTER_ID_COLUMN = "cluster_id";

    /** The reason of a label that no check of the sorter is known to have set. */
    private static final String IMPORTED_REASON = "imported";

    private final PhyDirectory phy;
    private final PhySpikes curated;
    private final PhyTemplates templates;
    private final Recording recording;
    private final boolean hasSamples;
    private final TileOptions tileOptions;
    private final UnitOptions unitOptions;
    private final Runner runner;
    private final List<String> notes = new ArrayList<>();
    private final Map<Integer, Cluster> clusters = new TreeMap<>();
    private final List<Spikes.Row> noiseSpikes = new ArrayList<>();
    private final Map<Integer, Integer> templateSpikeCounts = new HashMap<>();

    /** The spikes of a cluster, with the sum of their amplitudes for each contributing template. */
    private static final class Cluster {
        final SpikeTrain.Builder train = new SpikeTrain.Builder(0);
        final Map<Integer, Double> templates = new TreeMap<>();
        int clusterId;
        int unit;

        /** Returns the weight of each template in the cluster's mean waveform. */
        Map<Integer, Double> computeWeights() {
            Map<Integer, Double> weights = new TreeMap<>(templates);
            weights.replaceAll((template, sum) -> sum / train.getSpikeCount());
            return weights;
        }
    }

    private PhyImporter(PhyDirectory phy, TileOptions tileOptions, UnitOptions unitOptions, Runner runner) {
        this.tileOptions = tileOptions;
        this.unitOptions = unitOptions;
        this.phy = phy;
        this.runner = runner;
        curated = phy.getSpikes();
        templates = new PhyTemplates(phy, unitOptions.waveforms());
        recording = phy.getRecording();
        hasSamples = phy.getMissingSamplesReason() == null;
    }

    /** Reads {@code directory}. Units are numbered in cluster order, and clusters labelled noise become background. */
    public static Sorting read(Path directory, TileOptions tileOptions, UnitOptions unitOptions, Runner runner) {
        return new PhyImporter(new PhyDirectory(directory), tileOptions, unitOptions, runner).buildSorting(directory);
    }

    private Sorting buildSorting(Path directory) {
        if (!hasSamples) {
            notes.add("The recording's samples were not read, so "
                    + (phy.isWrittenBySpikesort()
                            ? "waveforms are means of templates, and changed units have no snr. "
                            : "units have no waveform or snr, and the last spike counts as its end. ")
                    + phy.getMissingSamplesReason());
        }
        collectClusters();
        List<Unit> units = createUnits();
        List<UnitColumn> columns = new ArrayList<>(QualityMetrics.COLUMNS);
        columns.add(0, UnitColumn.measure(CLUSTER_ID_COLUMN, "The number of its cluster in phy.", 0));
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("phy_folder", Origin.name(directory));
        settings.put(
                "sorted_by", (phy.isWrittenBySpikesort() ? "spikesort" : "another program") + " and exported from phy");
        settings.put("runner", runner.toString());
        return new Sorting(
                recording,
                recording.probe(),
                units,
                columns,
                SpikeTrain.mergeInTimeOrder(clusters.values().stream()
                        .map(cluster -> cluster.train.build())
                        .toList()),
                Spikes.inTimeOrder(noiseSpikes),
                phy.getMaskedSpans(),
                List.of(),
                notes,
                settings,
                Map.of(),
                phy.getMaskReasons());
    }

    private void collectClusters() {
        Spikes spikes = curated.spikes();
        boolean[] isNoise = curated.getNoiseMask();
        int droppedCount = 0;
        for (int i = 0; i < spikes.count(); i++) {
            int clusterId = spikes.units()[i];
            int template = curated.templates()[i];
            long sample = spikes.samples()[i];
            float amplitude = spikes.amplitudes()[i];
            templateSpikeCounts.merge(template, 1, Integer::sum);
            if (sample < 0 || sample >= recording.samples()) {
                droppedCount++;
            } else if (isNoise[clusterId]) {
                noiseSpikes.add(new Spikes.Row(clusterId, sample, amplitude, spikes.probabilities()[i]));
            } else {
                Cluster cluster = clusters.computeIfAbsent(clusterId, key -> new Cluster());
                SpikeTrain.Builder train = cluster.train;
                if (train.endsAt(sample)) {
                    droppedCount++;
                } else {
                    train.add(sample, amplitude * templates.getPeakAmplitude(template), spikes.probabilities()[i], 0);
                    cluster.templates.merge(template, (double) amplitude, Double::sum);
                    cluster.clusterId = clusterId;
                }
            }
        }
        if (!noiseSpikes.isEmpty()) {
            notes.add(noiseSpikes.size()
                    + " spikes of clusters labelled noise belong to no unit. They are in background.csv.");
        }
        if (droppedCount > 0) {
            notes.add(droppedCount
                    + " spikes were left out: they lie outside the recording, or twice on one sample of a cluster.");
        }
    }

    private List<Unit> createUnits() {
        Map<Integer, List<Cluster>> byPeak = new HashMap<>();
        int count = 0;
        for (Cluster cluster : clusters.values()) {
            cluster.unit = count++;
            byPeak.computeIfAbsent(templates.findPeakChannel(cluster.computeWeights()), key -> new ArrayList<>())
                    .add(cluster);
        }
        Unit[] units = new Unit[count];
        PassBand band = tileOptions.band().computePassBand(recording.rateHz());
        for (ChannelGroup group : ChannelGroup.of(recording, recording.probe(), band)) {
            List<Cluster> members = new ArrayList<>();
            IntStream.Builder centreChannels = IntStream.builder();
            for (int c = 0; c < group.getChannelCount(); c++) {
                for (Cluster cluster : byPeak.getOrDefault(group.columns()[c], List.of())) {
                    members.add(cluster);
                    centreChannels.add(c);
                }
            }
            if (!members.isEmpty()) {
                measureClusters(group, members, centreChannels.build().toArray(), units);
            }
        }
        return List.of(units);
    }

    private void measureClusters(ChannelGroup group, List<Cluster> members, int[] centreChannels, Unit[] units) {
        List<Span> omittedSpans = new ArrayList<>(recording.excluded());
        omittedSpans.addAll(phy.getMaskedSpans().getOrDefault(group.id(), List.of()));
        List<Span> unsorted = Spans.union(omittedSpans, recording.samples());
        List<Span> sorted = Spans.complement(unsorted, recording.samples());
        List<SpikeTrain> trains =
                members.stream().map(cluster -> cluster.train.build()).toList();
        List<MeanWaveform> waveforms = hasSamples
                ? MeanWaveform.computeWaveforms(group, trains, centreChannels, unitOptions.waveforms(), runner)
                : IntStream.range(0, centreChannels.length)
                        .mapToObj(i ->
                                templates.computeWaveform(members.get(i).computeWeights(), group, centreChannels[i]))
                        .toList();
        float[] noiseSds = hasSamples
                ? NoiseLevels.estimateNoiseLevels(
                        new PreprocessedTiles(group, tileOptions, runner), unsorted, unitOptions.noiseLevels(), runner)
                : null;
        Map<Integer, Map<String, Double>> storedMetrics = phy.readMetrics(QualityMetrics.COLUMNS);
        Map<Integer, String> storedReasons = phy.readLabelReasons();
        for (int i = 0; i < members.size(); i++) {
            Cluster cluster = members.get(i);
            SpikeTrain train = trains.get(i);
            MeanWaveform waveform = waveforms.get(i);
            int peak = hasSamples ? waveform.channels()[waveform.findPeakIndex()] : centreChannels[i];
            double snr = noiseSds == null ? Double.NaN : waveform.computePeakAmplitude() / noiseSds[peak];
            QualityInput.Fit fit =
                    new QualityInput.Fit(snr, Double.NaN, Double.NaN, train.computeMeanProbability(), Double.NaN);
            Map<String, Double> metrics = new HashMap<>(unitOptions
                    .metrics()
                    .computeMetrics(new QualityInput(
                            train.samples(), train.samples(), train.computeAmplitudes(), group.rateHz(), sorted, fit)));
            int template = cluster.templates.keySet().iterator().next();
            // A cluster that curation left unchanged keeps the metrics that only the model could compute.
            boolean isUnchanged = cluster.templates.size() == 1
                    && templateSpikeCounts.getOrDefault(template, 0) == train.getSpikeCount();
            if (isUnchanged) {
                metrics.putAll(storedMetrics.getOrDefault(template, Map.of()));
            }
            metrics.put(CLUSTER_ID_COLUMN, (double) cluster.clusterId);
            String label = curated.getLabel(cluster.clusterId);
            String reason = selectLabelReason(label, isUnchanged ? storedReasons.getOrDefault(template, "") : "");
            units[cluster.unit] =
                    waveform.createUnit(group, peak, cluster.unit, label, reason, train.getSpikeCount(), metrics);
        }
    }

    /** Returns {@code storedReason} if it implies {@code label}, so that a relabelled cluster has no stale reason. */
    static String selectLabelReason(String label, String storedReason) {
        for (LabelReason reason : LabelReason.values()) {
            if (reason.getLabel().equals(label)
                    && (reason == LabelReason.NONE || reason.toText().equals(storedReason))) {
                return reason.toText();
            }
        }
        return IMPORTED_REASON;
    }
}
