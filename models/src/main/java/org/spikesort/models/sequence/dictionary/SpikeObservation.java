package org.spikesort.models.sequence.dictionary;

import java.io.Serializable;
import org.spikesort.models.sequence.template.TemporalBasis;

/**
 * One spike of a template, as the statistics of learning store it.
 *
 * @param time the sample of the template's extremum
 * @param amplitude the least-squares multiple of the template
 * @param probability the posterior probability
 * @param features the spike with all others subtracted, on the {@link TemporalBasis}; empty if they are not kept
 * @param misfit the squared distance of the features from those of the template
 * @param overlapped whether it was inferred together with another spike that is not much weaker; false without features
 */
@SuppressWarnings("ArrayRecordComponent")
public record SpikeObservation(
        long time, float amplitude, float probability, float[] features, float misfit, boolean overlapped)
        implements Serializable {
    public static final float[] NO_FEATURES = {};

    /** Creates an observation without features. */
    public SpikeObservation(long time, float amplitude, float probability) {
        this(time, amplitude, probability, NO_FEATURES, 0, false);
    }

    public boolean hasFeatures() {
        return features.length > 0;
    }

    /** Returns a copy with {@code newAmplitude} and without features. */
    public SpikeObservation withAmplitude(float newAmplitude) {
        return new SpikeObservation(time, newAmplitude, probability);
    }
}
