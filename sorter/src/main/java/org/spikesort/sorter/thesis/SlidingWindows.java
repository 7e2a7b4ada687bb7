package org.spikesort.sorter.thesis;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;

/**
 * Fixed windows that start at every multiple of {@code hop}, counted from sample 0. A window is one data point, with
 * its channels interleaved.
 *
 * @param threshold windows with no magnitude above this are skipped, which includes masked windows, as they are zero
 * @param reportOffsetFraction see {@link FixedWindowParameters#reportOffsetFraction}
 */
public record SlidingWindows(int length, int hop, float threshold, double reportOffsetFraction)
        implements Serializable {
    /** Receives each window. {@code values} is valid until the next call. */
    @FunctionalInterface
    interface Visitor {
        void visit(long start, float[] values);
    }

    /** Visits the windows that start within {@code tile}, excluding its margins. */
    void forEach(Tile tile, Visitor visitor) {
        Signal signal = tile.signal();
        float[] values = new float[length * signal.channelCount()];
        int first = tile.from() + Math.floorMod(-signal.start() - tile.from(), hop);
        for (int offset = first; offset < tile.to(); offset += hop) {
            copyFrames(signal, offset, values);
            if (Kernels.BEST.findFirstAbove(values, 0, values.length, threshold) < values.length) {
                visitor.visit(signal.start() + offset, values);
            }
        }
    }

    /** Fills {@code values} with the interleaved frames of {@code signal} from {@code offset}. */
    static void copyFrames(Signal signal, int offset, float[] values) {
        int channels = signal.channelCount();
        for (int c = 0; c < channels; c++) {
            for (int i = c, from = signal.indexOf(c, offset); i < values.length; i += channels) {
                values[i] = signal.values()[from++];
            }
        }
    }

    /** Returns one window in {@code stride} from the tiles at {@code tileIndices}. */
    float[][] sampleWindows(PreprocessedTiles tiles, int[] tileIndices, int stride, Runner runner) {
        List<float[]> points = new ArrayList<>();
        runner.run(
                tileIndices.length,
                i -> {
                    List<float[]> tileWindows = new ArrayList<>();
                    forEach(tiles.loadTile(tileIndices[i], true).tile(), (start, values) -> {
                        if (start / hop % stride == 0) {
                            tileWindows.add(values.clone());
                        }
                    });
                    return tileWindows;
                },
                points::addAll);
        return points.toArray(float[][]::new);
    }

    /**
     * Returns whether a window reports a spike whose extremum is at {@code frame}. That holds for {@code hop} central
     * frames, so that one window reports each spike, and for one more frame on either side, because two windows may
     * estimate different times for a spike.
     */
    boolean reportsFrame(int frame) {
        int first = (int) ((length - hop) * reportOffsetFraction);
        return frame >= first - 1 && frame <= first + hop;
    }
}
