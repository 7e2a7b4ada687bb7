package org.spikesort.filters;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.ScratchBuffer;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.linear.BandPass;
import org.spikesort.filters.linear.GapFillingSource;
import org.spikesort.filters.linear.SampleSource;
import org.spikesort.filters.linear.SpatiotemporalFilter;
import org.spikesort.filters.noise.CommonReference;
import org.spikesort.filters.noise.NoiseMonitor;

/**
 * Converts stored samples into a signal whose noise is white within the pass band, with a spectral density of 1. The
 * band-pass reads and decimates a span, and a list of stages transforms it: sub-sample alignment, a common reference if
 * it reduces the noise, and whitening. Overlapping spans agree outside their margins.
 */
public final class Preprocessor implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final ScratchBuffer FIRST_BUFFER = new ScratchBuffer();
    private static final ScratchBuffer SECOND_BUFFER = new ScratchBuffer();

    private final SampleSource source;
    private final BandPass bandPass;
    private final Fit fit;
    private final PreprocessingParameters parameters;
    private final double rateHz;
    private final List<PreprocessingStage> stages = new ArrayList<>();
    /** The index of the first whitening stage, before which motion is corrected. */
    private final int whiteningIndex;

    /**
     * The fitted state of the stages, which a saved model stores.
     *
     * @param referenceNoiseSds each channel's noise standard deviation before the common reference; empty if no
     *     reference is used
     * @param whitening the whitening filters, in order of application
     * @param channelNoiseSds each channel's noise standard deviation before whitening, in the units of the source
     * @param outputNoiseSd the noise standard deviation of one output sample; below 1, since the pass band is narrower
     *     than the whole spectrum
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Fit(
            float[] referenceNoiseSds,
            List<SpatiotemporalFilter> whitening,
            float[] channelNoiseSds,
            float outputNoiseSd)
            implements Serializable {
        /** Returns the fit for a source that has this fit's noise once it is multiplied by {@code gain}. */
        public Fit applyGain(float gain) {
            List<SpatiotemporalFilter> filters = new ArrayList<>(whitening);
            filters.set(0, filters.get(0).scaleWeights(gain));
            return new Fit(
                    divideValues(referenceNoiseSds, gain), filters, divideValues(channelNoiseSds, gain), outputNoiseSd);
        }

        private static float[] divideValues(float[] values, float divisor) {
            float[] quotients = new float[values.length];
            Kernels.BEST.addScaled(quotients, 0, values.length, values, 0, 1 / divisor);
            return quotients;
        }
    }

    /** How the noise is normalised. */
    public enum Scaling {
        /** The noise is whitened. */
        WHITENED,
        /** The noise stays coloured, and its density along a spike-like pulse is scaled to about 1. */
        UNIT_DENSITY,
        /** The noise stays coloured, and the standard deviation of a sample is scaled to about 1. */
        UNIT_SD
    }

    /**
     * A preprocessed span.
     *
     * @param signal a thread-local buffer, valid until the thread's next call of any preprocessor
     * @param gaps the start and exclusive end of each flat or non-finite run, in samples of the source
     * @param noise the noise of the span; the signal has been divided by its ratio
     * @param missingDirections orthonormal vectors over the channels that span what the faulty channels would
     *     contribute; they have been projected out of the signal
     */
    public record PreprocessedSpan(
            Signal signal, List<long[]> gaps, NoiseMonitor.State noise, List<float[]> missingDirections) {}

    /**
     * The sample rate, neighbours and sampling delays of the channels.
     *
     * @param rateHz the rate of the band-pass's output, at which all sample indices except those of gaps are counted
     * @param nearest for each channel, all channels by increasing distance, itself first
     * @param delays each channel's sampling delay, as a fraction of a sample
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record ChannelLayout(double rateHz, int[][] nearest, double[] delays) {}

    /**
     * Estimates the noise of {@code source} and fits the stages to it.
     *
     * @param chunkStarts the first samples of at least one chunk, spread over the source; {@code parameters.noise()}
     *     gives their length and maximum number
     */
    public Preprocessor(
            SampleSource source,
            BandPass bandPass,
            ChannelLayout layout,
            long[] chunkStarts,
            Scaling scaling,
            PreprocessingParameters parameters,
            Runner runner) {
        NoiseSample sample = new NoiseSample(source, bandPass, layout, chunkStarts, parameters, runner);
        this(source, bandPass, layout, fitStages(sample, layout, scaling, parameters), parameters);
    }

    /** Restores the stages from {@code fit}, which may have been fitted to another source. */
    public Preprocessor(
            SampleSource source, BandPass bandPass, ChannelLayout layout, Fit fit, PreprocessingParameters parameters) {
        this.source = source;
        this.bandPass = bandPass;
        this.fit = fit;
        this.parameters = parameters;
        rateHz = layout.rateHz();
        createAlignmentStage(layout).ifPresent(stages::add);
        if (fit.referenceNoiseSds().length > 0) {
            stages.add(new ReferenceStage(
                    new CommonReference(fit.referenceNoiseSds(), fit.channelNoiseSds(), parameters.reference())));
        }
        whiteningIndex = stages.size();
        for (SpatiotemporalFilter filter : fit.whitening()) {
            stages.add(new FilterStage(filter));
        }
    }

    /** Fits each stage to the output of the stages before it. */
    private static Fit fitStages(
            NoiseSample sample, ChannelLayout layout, Scaling scaling, PreprocessingParameters parameters) {
        createAlignmentStage(layout).ifPresent(sample::applyStage);
        float[] referenceNoiseSds = sample.fitAndApplyStage(
                        ReferenceStage.createFitter(layout.nearest(), parameters.reference()))
                .map(stage -> stage.reference().noiseSds())
                .orElse(new float[0]);
        float[] noiseSds = sample.estimateNoise().getNoiseSds();
        List<SpatiotemporalFilter> whitening = new ArrayList<>();
        for (var fitter : FilterStage.createWhiteningFitters(layout, scaling, parameters.whitening())) {
            sample.fitAndApplyStage(fitter).ifPresent(stage -> whitening.add(stage.filter()));
        }
        return new Fit(referenceNoiseSds, whitening, noiseSds, sample.estimatePooledSd());
    }

    private static Optional<FilterStage> createAlignmentStage(ChannelLayout layout) {
        return SpatiotemporalFilter.createAlignmentFilter(layout.delays()).map(FilterStage::new);
    }

    /** Returns the fitted state, whose arrays must not be modified. */
    public Fit getFit() {
        return fit;
    }

    /** Returns the noise standard deviation of one output sample. */
    public float getOutputNoiseSd() {
        return fit.outputNoiseSd();
    }

    /** Returns the number of samples at either end of a preprocessed span that are invalid. */
    public int getMarginSampleCount() {
        return stages.stream()
                .mapToInt(PreprocessingStage::getMarginSampleCount)
                .sum();
    }

    boolean usesCommonReference() {
        return stages.stream().anyMatch(ReferenceStage.class::isInstance);
    }

    /**
     * Preprocesses a span. The first and last {@link #getMarginSampleCount} samples are invalid.
     *
     * @param motionCorrection a spatial filter to apply before whitening, or null
     * @param monitorNoise whether to normalise a change of the noise level, and to project out faulty channels
     */
    public PreprocessedSpan apply(
            long start, int length, @Nullable SpatiotemporalFilter motionCorrection, boolean monitorNoise) {
        GapFillingSource filledSource = new GapFillingSource(source, parameters.minFlatRunSampleCount());
        Signal signal = readBandPassed(filledSource, start, length);
        float[] noiseSds = fit.referenceNoiseSds().length > 0 ? fit.referenceNoiseSds() : fit.channelNoiseSds();
        NoiseMonitor.State noise = monitorNoise
                ? NoiseMonitor.measureState(signal, noiseSds, rateHz, parameters.monitor(), parameters.noise())
                : NoiseMonitor.State.NOMINAL;
        if (noise.noiseRatio() != 1) {
            float[] values = signal.values();
            Kernels.BEST.addScaled(values, 0, signal.channelCount() * length, values, 0, 1 / noise.noiseRatio() - 1);
        }
        for (int channel : noise.faultyChannels()) {
            Arrays.fill(signal.values(), signal.indexOf(channel, 0), signal.indexOf(channel + 1, 0), 0);
        }
        List<PreprocessingStage> linearStages = new ArrayList<>(stages.subList(whiteningIndex, stages.size()));
        if (motionCorrection != null) {
            linearStages.addFirst(new FilterStage(motionCorrection));
        }
        signal = applyStages(linearStages, applyStages(stages.subList(0, whiteningIndex), signal));
        List<float[]> directions =
                MissingChannels.computeDirections(noise.faultyChannels(), signal.channelCount(), linearStages);
        MissingChannels.projectOut(signal, directions);
        return new PreprocessedSpan(signal, filledSource.getGaps(), noise, directions);
    }

    /**
     * Returns a span before whitening, in the units of the source. It is a thread-local buffer, valid until the
     * thread's next call of any preprocessor.
     */
    public Signal readReferencedSpan(long start, int length) {
        return applyStages(stages.subList(0, whiteningIndex), readBandPassed(source.fillGaps(), start, length));
    }

    private Signal readBandPassed(SampleSource filledSource, long start, int length) {
        Signal signal = FIRST_BUFFER.getSignal(source.getChannelCount(), length, start);
        bandPass.apply(filledSource, signal);
        return signal;
    }

    /**
     * Applies {@code stages} to {@code input}, which is in one of the thread's two buffers, using the other as spare.
     */
    @SuppressWarnings("ReferenceEquality")
    private static Signal applyStages(List<PreprocessingStage> stages, Signal input) {
        Signal signal = input;
        for (PreprocessingStage stage : stages) {
            ScratchBuffer spare = FIRST_BUFFER.get(0) == signal.values() ? SECOND_BUFFER : FIRST_BUFFER;
            signal = stage.apply(signal, spare.getSignal(signal.channelCount(), signal.length(), signal.start()));
        }
        return signal;
    }
}
