package org.spikesort.filters;

import java.util.Optional;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.noise.CommonReference;
import org.spikesort.filters.noise.NoiseEstimator;
import org.spikesort.filters.noise.ReferenceParameters;

/** The stage that subtracts the common reference. */
record ReferenceStage(CommonReference reference) implements PreprocessingStage {
    /** Returns a fitter that yields a stage only if distant channels have correlated noise. */
    static Fitter<ReferenceStage> createFitter(int[][] nearest, ReferenceParameters parameters) {
        return sample -> {
            NoiseEstimator noise = sample.estimateNoise();
            return CommonReference.isBeneficial(noise, nearest, parameters)
                    ? Optional.of(
                            new ReferenceStage(new CommonReference(noise.getNoiseSds(), new float[0], parameters)))
                    : Optional.empty();
        };
    }

    @Override
    public Signal apply(Signal input, Signal spare) {
        reference.apply(input);
        return input;
    }

    @Override
    public int getMarginSampleCount() {
        return 0;
    }
}
