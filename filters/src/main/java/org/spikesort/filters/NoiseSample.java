package org.spikesort.filters;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.linear.BandPass;
import org.spikesort.filters.linear.SampleSource;
import org.spikesort.filters.noise.NoiseEstimator;
import org.spikesort.filters.noise.NoiseParameters;

/** Concatenated band-passed chunks of a recording, which pass through each stage once it has been fitted to them. */
final class NoiseSample {
    private final Preprocessor.ChannelLayout layout;
    private final NoiseParameters parameters;
    private Signal signal;
    private @Nullable NoiseEstimator cachedNoise;

    /** Reads and band-passes the chunks at {@code chunkStarts}. */
    NoiseSample(
            SampleSource source,
            BandPass bandPass,
            Preprocessor.ChannelLayout layout,
            long[] chunkStarts,
            PreprocessingParameters preprocessing,
            Runner runner) {
        this.layout = layout;
        parameters = preprocessing.noise();
        int channelCount = source.getChannelCount();
        int chunkLength = parameters.getChunkLength(channelCount);
        List<Signal> chunks = runner.local().map(chunkStarts.length, chunk -> {
            Signal filtered = Signal.zeros(channelCount, chunkLength, chunkStarts[chunk]);
            bandPass.apply(source.fillGaps(), filtered);
            return filtered;
        });
        List<Signal> typical =
                selectTypicalChunks(chunks, preprocessing.monitor().chunkAgreementRatio());
        signal = Signal.zeros(channelCount, chunkLength * typical.size(), 0);
        for (int chunk = 0; chunk < typical.size(); chunk++) {
            typical.get(chunk).copyTo(0, signal, chunk * chunkLength, chunkLength);
        }
    }

    /**
     * Returns the largest set of {@code chunks} whose noise levels agree with those of one of them within
     * {@code maxRatio} on all channels, so that a fault or another gain in part of a recording does not bias the fit.
     */
    private List<Signal> selectTypicalChunks(List<Signal> chunks, float maxRatio) {
        int channelCount = chunks.getFirst().channelCount();
        float[][] sds = new float[chunks.size()][channelCount];
        for (int i = 0; i < sds.length; i++) {
            Signal chunk = chunks.get(i);
            for (int c = 0; c < channelCount; c++) {
                sds[i][c] = NoiseEstimator.estimateSd(chunk.values(), chunk.indexOf(c, 0), chunk.length(), parameters);
            }
        }
        List<Signal> largest = List.of();
        for (float[] centre : sds) {
            List<Signal> agreeing = IntStream.range(0, sds.length)
                    .filter(i -> IntStream.range(0, channelCount)
                            .allMatch(c -> sds[i][c] <= maxRatio * centre[c] && centre[c] <= maxRatio * sds[i][c]))
                    .mapToObj(chunks::get)
                    .toList();
            largest = agreeing.size() > largest.size() && Kernels.BEST.dot(centre, 0, centre, 0, channelCount) > 0
                    ? agreeing
                    : largest;
        }
        // Where no state of the noise prevails, the mean of all is the best estimate.
        return 4 * largest.size() > chunks.size() ? largest : chunks;
    }

    /** Returns the noise estimate after the stages that have been applied so far. */
    NoiseEstimator estimateNoise() {
        if (cachedNoise == null) {
            cachedNoise = new NoiseEstimator(signal.copy(), layout.nearest(), layout.rateHz(), parameters);
        }
        return cachedNoise;
    }

    /** Returns the noise standard deviation over all channels together. */
    float estimatePooledSd() {
        return NoiseEstimator.estimateSd(signal.values(), 0, signal.channelCount() * signal.length(), parameters);
    }

    void applyStage(PreprocessingStage stage) {
        signal = stage.apply(signal, Signal.zeros(signal.channelCount(), signal.length(), 0));
        cachedNoise = null;
    }

    /** Fits a stage to this sample and, if the fitter yields one, applies it. */
    <S extends PreprocessingStage> Optional<S> fitAndApplyStage(PreprocessingStage.Fitter<S> fitter) {
        Optional<S> stage = fitter.fit(this);
        stage.ifPresent(this::applyStage);
        return stage;
    }
}
