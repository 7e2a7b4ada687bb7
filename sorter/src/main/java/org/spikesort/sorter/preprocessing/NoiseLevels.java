package org.spikesort.sorter.preprocessing;

import java.util.List;
import java.util.stream.DoubleStream;
import org.spikesort.compute.Runner;
import org.spikesort.compute.signal.Signal;
import org.spikesort.compute.statistics.Quantiles;
import org.spikesort.filters.noise.NoiseEstimator;
import org.spikesort.filters.noise.NoiseParameters;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;

/** Estimates the standard deviation of the noise on each band-passed channel, for the signal-to-noise ratio. */
public final class NoiseLevels {
    private NoiseLevels() {}

    /**
     * Returns each channel's median {@link NoiseEstimator} estimate over evenly spaced chunks outside {@code unsorted}.
     */
    public static float[] estimateNoiseLevels(
            PreprocessedTiles tiles, List<Span> unsorted, NoiseLevelParameters parameters, Runner runner) {
        ChannelGroup group = tiles.group();
        int chunkSamples = parameters.chunkSamples();
        long chunkSpan = (long) chunkSamples * tiles.getDecimation();
        int requestedCount = Math.clamp(
                parameters.totalChunkCount() / group.getChannelCount(),
                parameters.minChunkCount(),
                parameters.maxChunkCount());
        long[] starts = group.selectChunkStarts(unsorted, requestedCount, chunkSpan)
                .filter(start -> start + chunkSpan <= group.getSampleCount()
                        && Spans.covered(unsorted, start, start + chunkSpan) == 0)
                .toArray();
        if (starts.length == 0) {
            return tiles.getPreprocessor().getFit().channelNoiseSds();
        }
        NoiseParameters estimator = tiles.getOptions().preprocessing().noise();
        List<float[]> sdsByChunk = runner.map(
                starts.length,
                chunk -> estimateChannelSds(
                        tiles.getPreprocessor().readReferencedSpan(starts[chunk] / tiles.getDecimation(), chunkSamples),
                        estimator));
        float[] medians = new float[group.getChannelCount()];
        for (int c = 0; c < medians.length; c++) {
            int channel = c;
            medians[c] = (float) computePositiveMedian(sdsByChunk.stream().mapToDouble(sds -> sds[channel]), 0);
        }
        return medians;
    }

    /** Returns the median of the positive, finite {@code values}, or {@code fallback} if there are none. */
    public static double computePositiveMedian(DoubleStream values, double fallback) {
        double[] usable =
                values.filter(value -> value > 0 && Double.isFinite(value)).toArray();
        return usable.length == 0 ? fallback : Quantiles.computeMedian(usable);
    }

    private static float[] estimateChannelSds(Signal signal, NoiseParameters estimator) {
        float[] sds = new float[signal.channelCount()];
        for (int c = 0; c < sds.length; c++) {
            sds[c] = NoiseEstimator.estimateSd(signal.values(), signal.indexOf(c, 0), signal.length(), estimator);
        }
        return sds;
    }
}
