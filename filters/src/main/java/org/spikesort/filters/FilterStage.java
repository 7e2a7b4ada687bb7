package org.spikesort.filters;

import java.util.List;
import java.util.Optional;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.linear.SpatiotemporalFilter;
import org.spikesort.filters.noise.NoiseEstimator;
import org.spikesort.filters.noise.Whitening;
import org.spikesort.filters.noise.WhiteningParameters;

/** A stage that applies a FIR filter: sub-sample alignment, motion correction or whitening. */
record FilterStage(SpatiotemporalFilter filter) implements PreprocessingStage {
    /** Returns the fitters of the one or two filters that implement {@code scaling}, in order of application. */
    static List<Fitter<FilterStage>> createWhiteningFitters(
            Preprocessor.ChannelLayout layout, Preprocessor.Scaling scaling, WhiteningParameters parameters) {
        int[][] nearest = layout.nearest();
        int maxLag = (int) Math.ceil(parameters.maxLagMs() * layout.rateHz() / 1000);
        boolean joint = nearest.length <= parameters.maxJointChannelCount();
        double ridge = joint ? parameters.jointRidgeFraction() : parameters.spatialRidgeFraction();
        return switch (scaling) {
            case WHITENED ->
                joint
                        ? List.of(createFitter(nearest, parameters.neighbourCount(), maxLag, ridge))
                        : List.of(
                                createFitter(nearest, parameters.neighbourCount(), 0, ridge),
                                createFitter(nearest, 1, maxLag, parameters.temporalRidgeFraction()));
            case UNIT_DENSITY -> List.of(createDensityFitter(nearest, parameters.densityChannelCount(), maxLag));
            case UNIT_SD -> List.of(createFitter(nearest, 1, 0, ridge));
        };
    }

    private static Fitter<FilterStage> createFitter(int[][] nearest, int neighbourCount, int maxLag, double ridge) {
        return sample -> Optional.of(
                new FilterStage(Whitening.fitFilter(sample.estimateNoise(), nearest, neighbourCount, maxLag, ridge)));
    }

    private static Fitter<FilterStage> createDensityFitter(int[][] nearest, int channelCount, int maxLag) {
        return sample -> {
            // With one channel and no lag, the filter divides by sqrt(1 + ridge).
            double ridge = estimatePulseVariance(sample.estimateNoise(), nearest[0], channelCount, maxLag) - 1;
            return createFitter(nearest, 1, 0, ridge).fit(sample);
        };
    }

    /** Returns the noise variance along a pulse of {@code width} samples on the first channels; at least 1. */
    private static double estimatePulseVariance(NoiseEstimator noise, int[] channels, int channelCount, int width) {
        double sum = 0;
        for (int n = 0; n < Math.min(channelCount, channels.length); n++) {
            for (int lag = 1 - width; lag < width; lag++) {
                sum += (1 - (double) Math.abs(lag) / width)
                        * noise.estimateCovariance(channels[0], channels[n], Math.abs(lag));
            }
        }
        return Math.max(1, sum);
    }

    @Override
    public Signal apply(Signal input, Signal spare) {
        filter.apply(input, spare);
        return spare;
    }

    @Override
    public int getMarginSampleCount() {
        return filter.rows().stream()
                .mapToInt(SpatiotemporalFilter.Row::maxLag)
                .max()
                .orElse(0);
    }
}
