package org.spikesort.experiments.spikes;

import java.util.Arrays;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.dsc.Encoder;
import org.spikesort.models.em.Posterior;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.thesis.WindowSpikeDecoder;

/**
 * A short segment of one channel, reconstructed from the MAP state of each window.
 *
 * @param start the index of its first sample in the recording
 * @param contributions the contribution of each element to {@code reconstruction}
 * @param energy the thesis's detection statistic: the sum of the active elements' mean magnitudes
 */
record ReconstructedSegment(
        long start, float[] signal, float[] reconstruction, float[][] contributions, float[] energy) {
    private static final double DURATION_MS = 60;
    private static final double SEARCHED_SECONDS = 20;
    private static final float SPIKE_THRESHOLD_SD = 5;

    /** Reconstructs the segment in which most windows contain a spike, among tiles spread over the recording. */
    static ReconstructedSegment reconstructMostActive(PreprocessedTiles tiles, WindowSpikeDecoder decoder) {
        int hop = decoder.windows().hop();
        int length = tiles.group().toSampleCount(DURATION_MS) / hop * hop;
        float[] best = new float[length];
        long bestStart = 0;
        int maxSpikeCount = -1;
        for (int tileIndex : tiles.selectTileIndices(SEARCHED_SECONDS)) {
            Tile tile = tiles.loadTile(tileIndex, true).tile();
            Signal signal = tile.signal();
            int first = tile.from() + Math.floorMod(-signal.start() - tile.from(), hop);
            for (int offset = first; offset + length <= tile.to(); offset += length) {
                float[] segment = Arrays.copyOfRange(signal.values(), offset, offset + length);
                int spikeCount = 0;
                for (int from = 0; from < length; from += hop) {
                    spikeCount +=
                            DataMatrices.findMaxAbs(Arrays.copyOfRange(segment, from, from + hop)) > SPIKE_THRESHOLD_SD
                                    ? 1
                                    : 0;
                }
                if (spikeCount > maxSpikeCount) {
                    maxSpikeCount = spikeCount;
                    best = segment;
                    bestStart = signal.start() + offset;
                }
            }
        }
        return reconstructSignal(bestStart, best, decoder);
    }

    /** Reconstructs {@code signal}. Where windows overlap, the one with the more probable MAP state is used. */
    private static ReconstructedSegment reconstructSignal(long start, float[] signal, WindowSpikeDecoder decoder) {
        DscParameters dictionary = decoder.dictionary();
        int length = decoder.windows().length();
        float[][] contributions = new float[dictionary.getShape().elements()][signal.length];
        float[] reconstruction = new float[signal.length];
        float[] energy = new float[signal.length];
        double[] mapProbabilities = new double[signal.length];
        Encoder encoder = new Encoder(dictionary, decoder.states(), 0);
        for (int offset = 0;
                offset + length <= signal.length;
                offset += decoder.windows().hop()) {
            Posterior posterior = encoder.encode(signal, offset);
            int best = posterior.getBestState();
            float[][] active = new float[contributions.length][length];
            for (int member = 0; member < posterior.getActiveCount(best); member++) {
                int atom = posterior.getAtom(best, member);
                dictionary.addAtom(
                        atom,
                        posterior.getLevel(best, member),
                        active[atom / dictionary.getShape().shifts()],
                        0);
            }
            float magnitude = 0;
            for (float[] part : active) {
                for (float value : part) {
                    magnitude += Math.abs(value) / length;
                }
            }
            for (int t = offset; t < offset + length; t++) {
                if (posterior.getWeight(best) > mapProbabilities[t]) {
                    mapProbabilities[t] = posterior.getWeight(best);
                    energy[t] = magnitude;
                    reconstruction[t] = 0;
                    for (int element = 0; element < contributions.length; element++) {
                        contributions[element][t] = active[element][t - offset];
                        reconstruction[t] += contributions[element][t];
                    }
                }
            }
        }
        return new ReconstructedSegment(start, signal, reconstruction, contributions, energy);
    }

    float[] computeResidual() {
        float[] residual = new float[signal.length];
        for (int t = 0; t < residual.length; t++) {
            residual[t] = signal[t] - reconstruction[t];
        }
        return residual;
    }
}
