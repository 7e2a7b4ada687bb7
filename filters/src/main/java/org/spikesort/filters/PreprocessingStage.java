package org.spikesort.filters;

import java.io.Serializable;
import java.util.Optional;
import org.spikesort.compute.signal.Signal;

/** An immutable, fitted transformation of a band-passed signal that preserves its shape and sample rate. */
interface PreprocessingStage extends Serializable {
    /** Fits a stage to the noise at its position in the chain. */
    @FunctionalInterface
    interface Fitter<S extends PreprocessingStage> {
        /** Returns the fitted stage, or empty if the stage does not apply to this recording. */
        Optional<S> fit(NoiseSample sample);
    }

    /**
     * Transforms {@code input} in place or into {@code spare}, and returns the one that holds the result.
     *
     * @param spare a signal of the same shape, with arbitrary values
     */
    Signal apply(Signal input, Signal spare);

    /** Returns the number of samples at either end of a span that this stage leaves invalid. */
    int getMarginSampleCount();
}
