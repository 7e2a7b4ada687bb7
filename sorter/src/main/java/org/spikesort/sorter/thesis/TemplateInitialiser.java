package org.spikesort.sorter.thesis;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.PeakDetector;
import org.spikesort.compute.signal.Sinc;
import org.spikesort.models.cluster.ClusteringParameters;
import org.spikesort.models.cluster.DivisiveClustering;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;

/** Clusters threshold crossings into the initial templates of {@link DscSorter}. */
public record TemplateInitialiser(
        TemplateInitialisationParameters parameters, ClusteringParameters clusteringParameters)
        implements Serializable {
    private record Crossing(int channel, boolean positive, float[] frames) implements Serializable {}

    /** Returns the mean of each compact cluster in the tiles at {@code tileIndices}. */
    List<DenseTemplate> computeTemplates(PreprocessedTiles tiles, int[] tileIndices, Runner runner) {
        Map<Integer, List<float[]>> byPeak = new TreeMap<>();
        runner.run(
                tileIndices.length,
                i -> detectCrossings(tiles, tiles.loadTile(tileIndices[i], true).tile()),
                crossings -> {
                    for (Crossing crossing : crossings) {
                        byPeak.computeIfAbsent(
                                        2 * crossing.channel() + (crossing.positive() ? 1 : 0),
                                        key -> new ArrayList<>())
                                .add(crossing.frames());
                    }
                });
        List<List<float[]>> snippetSets = List.copyOf(byPeak.values());
        List<DenseTemplate> templates = new ArrayList<>();
        runner.run(
                snippetSets.size(),
                i -> clusterSnippets(tiles.group(), tiles.getPreprocessor().getOutputNoiseSd(), snippetSets.get(i)),
                templates::addAll);
        return templates;
    }

    private List<Crossing> detectCrossings(PreprocessedTiles tiles, Tile tile) {
        ChannelGroup group = tiles.group();
        int before = group.toSampleCount(parameters.beforeMs());
        int frames = before + group.toSampleCount(parameters.afterMs());
        List<Crossing> crossings = new ArrayList<>();
        float[] padded = new float[(frames + 2 * Sinc.RADIUS) * group.getChannelCount()];
        for (PeakDetector.Peak peak : new PeakDetector()
                .scan(
                        tile.signal(),
                        1,
                        parameters.thresholdSd() * tiles.getPreprocessor().getOutputNoiseSd())
                .selectLocalMaxima(
                        group.nearest(),
                        group.getChannelCount(),
                        group.toSampleCount(parameters.exclusionRadiusMs()))) {
            if (peak.time() >= tile.from() && peak.time() < tile.to()) {
                SlidingWindows.copyFrames(tile.signal(), peak.time() - before - Sinc.RADIUS, padded);
                float[] aligned = new DenseTemplate(padded, group.getChannelCount(), 1)
                        .interpolateFrames(Sinc.RADIUS + peak.offset(), frames);
                crossings.add(new Crossing(peak.channel(), peak.value() > 0, aligned));
            }
        }
        return crossings;
    }

    private List<DenseTemplate> clusterSnippets(ChannelGroup group, float noiseSd, List<float[]> snippets) {
        int channels = group.getChannelCount();
        int from = (group.toSampleCount(parameters.beforeMs()) - group.toSampleCount(parameters.featureBeforeMs()))
                * channels;
        int to = (group.toSampleCount(parameters.beforeMs()) + group.toSampleCount(parameters.featureAfterMs()))
                * channels;
        float[][] points = snippets.stream()
                .map(frames -> Arrays.copyOfRange(frames, from, to))
                .toArray(float[][]::new);
        DivisiveClustering clustering = new DivisiveClustering(
                points,
                Math.max(parameters.minClusterSpikeCount(), points.length / parameters.maxClusterCount()),
                mean -> new DenseTemplate(mean, channels, 1).computeDerivative(),
                clusteringParameters);
        List<DenseTemplate> templates = new ArrayList<>();
        for (int[] members : clustering.findClusters()) {
            float[] mean = new float[snippets.get(0).length];
            for (int member : members) {
                Kernels.BEST.addScaled(mean, 0, mean.length, snippets.get(member), 0, 1f / members.length);
            }
            DenseTemplate template = new DenseTemplate(mean, channels, members.length);
            if (members.length >= parameters.minClusterSpikeCount()
                    && clustering.computeScatter(members)
                            < parameters.maxScatterRatio() * noiseSd * noiseSd * (to - from)) {
                templates.add(template);
            }
        }
        return templates;
    }
}
