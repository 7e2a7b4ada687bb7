package org.spikesort.sorter.preprocessing;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.compute.Runner;
import org.spikesort.compute.signal.Signal;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Span;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.sorter.Pipeline;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.SorterParameters;

class PreprocessedTilesTest {
    /** Two channels of white noise that is a function of the sample index, so that it can have any length. */
    private record WhiteNoiseRecording(double rateHz, long samples, List<Span> excluded) implements Recording {
        @Override
        public int channels() {
            return 2;
        }

        @Override
        public OptionalDouble uvPerCount() {
            return OptionalDouble.empty();
        }

        @Override
        public Probe probe() {
            return Probe.unlocated(2);
        }

        @Override
        public void read(long start, int count, int[] channels, float[] out, int offset) {
            assertTrue(start >= 0 && start + count <= samples);
            for (int i = 0; i < 2 * count; i++) {
                out[offset + i] = new SplittableRandom(2 * start + i).nextInt(200);
            }
        }

        PreprocessedTiles createTiles() {
            return new PreprocessedTiles(
                    ChannelGroup.of(this, probe()).get(0),
                    new Pipeline(Settings.DEFAULT, SorterParameters.DEFAULT).createTileOptions(),
                    Runner.threads(1));
        }
    }

    private static float[] copySamples(Signal signal, int from, int to) {
        return Arrays.copyOfRange(signal.values(), signal.indexOf(1, from), signal.indexOf(1, to));
    }

    @ParameterizedTest
    @ValueSource(doubles = {5000, 23999, 24414.0625, 44100, 100000})
    void tilesCoverEachSampleOnceAndAgreeInOverlaps(double rateHz) {
        long samples = 40000L * BandParameters.DEFAULT.computeDecimation(rateHz) + 1;
        PreprocessedTiles tiles = new WhiteNoiseRecording(rateHz, samples, List.of()).createTiles();
        long next = 0;
        float[] aroundBoundary = {};
        for (int tileIndex = 0; tileIndex < tiles.getTileCount(); tileIndex++) {
            Tile tile = tiles.loadTile(tileIndex, false).tile();
            assertEquals(next, tile.signal().start() + tile.from());
            if (tileIndex > 0) {
                assertArrayEquals(
                        aroundBoundary, copySamples(tile.signal(), tile.from() - 100, tile.from() + 100), 0.002f);
            }
            aroundBoundary = copySamples(tile.signal(), tile.to() - 100, tile.to() + 100);
            next += tile.to() - tile.from();
        }
        assertEquals(40001, next);
    }

    @Test
    void skipsOrZeroesExcludedSpansBeyondIntRange() {
        long from = (1L << 33) + 1000;
        PreprocessedTiles tiles = new WhiteNoiseRecording(30000, from + 9000, List.of(new Span(0, from))).createTiles();
        assertEquals(1, tiles.getTileCount());
        Signal signal = tiles.loadTile(0, false).tile().signal();
        int first = (int) (from / tiles.getDecimation() - signal.start());
        assertArrayEquals(new float[first], copySamples(signal, 0, first));
        for (float value : copySamples(signal, first, first + 9000 / tiles.getDecimation())) {
            assertTrue(value != 0 && Math.abs(value) < 6);
        }
    }

    @Test
    void cachedTileIsUnaffectedByCallerWrites() {
        PreprocessedTiles tiles = new WhiteNoiseRecording(20000, 30000, List.of()).createTiles();
        float[] expected = copySamples(tiles.loadTile(1, false).tile().signal(), 0, 5000);
        for (boolean retain : new boolean[] {true, true, false, false}) {
            Signal signal = tiles.loadTile(1, retain).tile().signal();
            assertArrayEquals(expected, copySamples(signal, 0, 5000));
            Arrays.fill(signal.values(), 0);
        }
    }

    @Test
    void selectsEvenlySpacedAndNestedTileIndices() {
        PreprocessedTiles tiles = new WhiteNoiseRecording(20000, 20000L * 86400, List.of()).createTiles();
        int[] shortSample = tiles.selectTileIndices(10);
        int[] longSample = tiles.selectTileIndices(300);
        assertEquals(300, longSample.length * (tiles.getTileLength() / tiles.getRateHz()), 1);
        assertTrue(Arrays.stream(shortSample).allMatch(tile -> Arrays.binarySearch(longSample, tile) >= 0));
        for (int i = 0; i < longSample.length; i++) {
            int gap = (i + 1 < longSample.length ? longSample[i + 1] : tiles.getTileCount()) - longSample[i];
            assertTrue(gap > 0 && gap <= 2 * tiles.getTileCount() / longSample.length);
        }
        assertEquals(tiles.getTileCount(), tiles.selectTileIndices(1e9).length);
    }
}
