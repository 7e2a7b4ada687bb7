package org.spikesort.sorter.idsc;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.MaskedSpan;
import org.spikesort.models.sequence.ConvolutionalIdsc;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.Activation;
import org.spikesort.models.sequence.inference.ArtefactScreen;
import org.spikesort.models.sequence.inference.InferenceResult.TemplatePair;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sequence.inference.TileConditions.SuspectSpan;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.spikes.Detections;
import org.spikesort.sorter.spikes.SpikeTrain;

/** Infers every tile of a group with a learned dictionary, in one streaming pass. */
final class InferencePass {
    /** Adjacent tiles both report the spikes within this many samples of their boundary, so that none is lost. */
    private static final int OVERLAP_SAMPLES = 2;

    private final PreprocessedTiles tiles;
    private final TemplateDictionary dictionary;
    private final Progress progress;
    private final SpikeTrain.Builder[] builders;
    private final double[] expectedMissedCounts;
    private final List<MaskedSpan> maskedSpans = new ArrayList<>();
    private final Map<TemplatePair, Integer> ambiguousCounts = new HashMap<>();
    private final NoiseChangeLog noiseChanges;
    private int completedCount;

    /**
     * The detections, with the number of spikes that are ambiguous between each pair of templates that has any, and
     * notes for the user.
     */
    record Result(Detections detections, Map<TemplatePair, Integer> ambiguousCounts, List<String> notes) {}

    private InferencePass(PreprocessedTiles tiles, TemplateDictionary dictionary, Progress progress) {
        this.tiles = tiles;
        this.dictionary = dictionary;
        this.progress = progress;
        noiseChanges = new NoiseChangeLog(tiles.group());
        builders = new SpikeTrain.Builder[dictionary.size()];
        Arrays.setAll(builders, h -> new SpikeTrain.Builder(dictionary.getPeakChannel(h)));
        expectedMissedCounts = new double[dictionary.size()];
    }

    /**
     * Returns the train of each template. Tiles that {@code journal} holds are replayed, and the others appended to it.
     */
    static Result inferTiles(
            PreprocessedTiles tiles,
            TemplateDictionary dictionary,
            boolean refractoryPrior,
            Runner runner,
            Progress progress,
            TileJournal journal) {
        InferencePass pass = new InferencePass(tiles, dictionary, progress);
        progress.update("inferring", 0, tiles.getTileCount());
        journal.confirmRecord(pass.computeFingerprint());
        if (journal.isReplaying()) {
            // Inferring the first tile again verifies that the earlier run computed the same results.
            TileResult first = inferTile(tiles, 0, dictionary, refractoryPrior);
            journal.confirmRecord(first.encode());
            pass.addResult(first);
            for (byte[] record;
                    pass.completedCount < tiles.getTileCount() && (record = journal.replayRecord()) != null; ) {
                pass.addResult(TileResult.decode(record));
            }
        }
        int firstIndex = pass.completedCount;
        runner.run(
                tiles.getTileCount() - firstIndex,
                index -> inferTile(tiles, firstIndex + index, dictionary, refractoryPrior),
                result -> {
                    journal.appendRecord(result.encode());
                    pass.addResult(result);
                });
        return new Result(pass.buildDetections(), pass.ambiguousCounts, pass.noiseChanges.createNotes());
    }

    private static TileResult inferTile(
            PreprocessedTiles tiles, int tileIndex, TemplateDictionary dictionary, boolean refractoryPrior) {
        PreprocessedTiles.MaskedTile masked = tiles.loadTile(tileIndex, false);
        int decimation = tiles.getDecimation();
        Tile tile = masked.tile();
        List<MaskedSpan> maskedSpans = new ArrayList<>(masked.maskedSpans());
        for (SuspectSpan restored : ArtefactScreen.restoreExplainedSpans(dictionary, tile, false)) {
            long start = restored.samples().start() * decimation;
            long end = start + (long) restored.samples().length() * decimation;
            maskedSpans.removeIf(span -> span.start() >= start && span.end() <= end);
        }
        Tile extended = tile.withRange(tile.from() - OVERLAP_SAMPLES, tile.to() + OVERLAP_SAMPLES);
        return new TileResult(
                ConvolutionalIdsc.inferSpikes(dictionary, extended, refractoryPrior),
                maskedSpans,
                tile.conditions().noiseRatio(),
                masked.faultyChannels());
    }

    /** Returns bytes that identify the group and the learned dictionary. */
    private byte[] computeFingerprint() {
        ByteBuffer out = ByteBuffer.allocate(8 + 12 * dictionary.size())
                .putInt(tiles.group().id())
                .putInt(tiles.getTileCount());
        for (int h = 0; h < dictionary.size(); h++) {
            out.putInt(dictionary.getUnit(h)).putDouble(dictionary.getNorm(h));
        }
        return out.array();
    }

    private void addResult(TileResult result) {
        int decimation = tiles.getDecimation();
        int deadTime = dictionary.getGeometry().getDeadTimeSamples() * decimation;
        for (Activation spike : result.inference().spikes()) {
            float norm = (float) (spike.amplitude() * dictionary.getNorm(spike.template()));
            builders[spike.template()].add(Math.round(spike.time() * decimation), norm, spike.probability(), deadTime);
        }
        for (Activation suppressed : result.inference().refractorySuppressed()) {
            builders[suppressed.template()].addSuppressed(Math.round(suppressed.time() * decimation));
        }
        for (Activation alternative : result.inference().alternatives()) {
            expectedMissedCounts[alternative.template()] += alternative.probability();
        }
        result.inference().ambiguities().forEach(pair -> ambiguousCounts.merge(pair, 1, Integer::sum));
        maskedSpans.addAll(result.maskedSpans());
        noiseChanges.addTile(tiles.getTileSpan(completedCount), result.noiseRatio(), result.faultyChannels());
        progress.update("inferring", ++completedCount, tiles.getTileCount());
    }

    private Detections buildDetections() {
        List<SpikeTrain> trains = new ArrayList<>();
        for (int h = 0; h < builders.length; h++) {
            trains.add(builders[h].build(expectedMissedCounts[h]));
            // Releases the builder's arrays, so that the spikes of a long recording are not held twice.
            builders[h] = new SpikeTrain.Builder(0);
        }
        return new Detections(trains, maskedSpans);
    }
}
