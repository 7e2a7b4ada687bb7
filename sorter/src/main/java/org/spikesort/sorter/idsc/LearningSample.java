package org.spikesort.sorter.idsc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;

/**
 * The tiles of each EM iteration. The initial iterations only have to approximate the units with high rates, so they
 * take bounded samples. The last two take every other tile each, and so cover the whole recording between them; in a
 * short recording they take more, up to their minimum durations.
 */
final class LearningSample implements Batches<Iterable<Tile>> {
    private static final long serialVersionUID = 1L;

    private final PreprocessedTiles tiles;
    private final int maxBatchCount;
    private final int[][] tileIndicesByIteration;

    private LearningSample(PreprocessedTiles tiles, List<int[]> tileIndices, LearningSampleParameters parameters) {
        this.tiles = tiles;
        maxBatchCount = parameters.maxBatchCount();
        tileIndicesByIteration = tileIndices.toArray(int[][]::new);
    }

    static LearningSample selectForLearning(
            PreprocessedTiles tiles, double eventRateHz, LearningSampleParameters parameters) {
        double extension = computeExtension(tiles, eventRateHz, parameters);
        double minSeconds = toSeconds(tiles, parameters.minValueCount());
        List<int[]> tileIndices = new ArrayList<>();
        for (double seconds : parameters.iterationSeconds()) {
            tileIndices.add(tiles.selectTileIndices(Math.max(minSeconds, extension * seconds)));
        }
        tileIndices.add(selectAlternateTiles(tiles, 0, toSeconds(tiles, parameters.penultimateValueCount())));
        tileIndices.add(selectAlternateTiles(
                tiles, 1, Math.max(parameters.finalSeconds(), toSeconds(tiles, parameters.finalValueCount()))));
        return new LearningSample(tiles, tileIndices, parameters);
    }

    /** Selects all tiles for a single iteration. */
    static LearningSample selectAll(PreprocessedTiles tiles, LearningSampleParameters parameters) {
        return new LearningSample(
                tiles, List.of(IntStream.range(0, tiles.getTileCount()).toArray()), parameters);
    }

    /** Selects the tiles for the single iteration that adapts a saved dictionary. */
    static LearningSample selectForAdaptation(PreprocessedTiles tiles, LearningSampleParameters parameters) {
        double seconds = Math.min(parameters.adaptationSeconds(), toSeconds(tiles, parameters.adaptationValueCount()));
        double extension = computeExtension(tiles, parameters.referenceEventRateHz(), parameters);
        return new LearningSample(tiles, List.of(tiles.selectTileIndices(extension * seconds)), parameters);
    }

    private static double computeExtension(
            PreprocessedTiles tiles, double eventRateHz, LearningSampleParameters parameters) {
        double requested = Math.max(
                tiles.getMotion().isPresent() ? parameters.motionExtensionFactor() : 1,
                Math.max(
                        parameters.referenceEventRateHz() / (eventRateHz + 1),
                        tiles.getDurationSeconds() / parameters.referenceDurationSeconds()));
        return Math.min(parameters.maxExtensionFactor(), requested);
    }

    /**
     * Returns the tiles whose index has {@code parity}, with enough evenly spaced others to cover {@code minSeconds}.
     */
    private static int[] selectAlternateTiles(PreprocessedTiles tiles, int parity, double minSeconds) {
        double otherFraction = Math.clamp(2 * minSeconds / tiles.getDurationSeconds() - 1, 0, 1);
        return IntStream.range(0, tiles.getTileCount())
                .filter(index -> index % 2 == parity
                        || (int) ((index >> 1) * otherFraction + otherFraction) > (int) ((index >> 1) * otherFraction))
                .toArray();
    }

    private static double toSeconds(PreprocessedTiles tiles, double valueCount) {
        return valueCount / tiles.group().getChannelCount() / tiles.getRateHz();
    }

    int getIterationCount() {
        return tileIndicesByIteration.length;
    }

    @Override
    public int getBatchCount(IterationSettings step) {
        return Math.min(maxBatchCount, tileIndicesByIteration[step.iteration()].length);
    }

    @Override
    public Iterable<Tile> getBatch(IterationSettings step, int index) {
        int[] tileIndices = tileIndicesByIteration[step.iteration()];
        int from = (int) ((long) index * tileIndices.length / getBatchCount(step));
        int to = (int) ((index + 1L) * tileIndices.length / getBatchCount(step));
        // The iterator is lazy, since a tile is valid only until the next is loaded.
        return () -> Arrays.stream(tileIndices, from, to)
                .mapToObj(tileIndex -> tiles.loadTile(tileIndex, true).tile())
                .iterator();
    }
}
