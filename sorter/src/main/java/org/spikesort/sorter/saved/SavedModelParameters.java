package org.spikesort.sorter.saved;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters for matching a saved model to another recording.
 *
 * @param maxRateErrorFraction maximum relative difference of the sampling rates; calibrated clocks differ by less
 * @param maxContactOffsetUm maximum distance between a contact's positions in the model and in the recording
 * @param minNoiseChangeFraction minimum relative change of the noise that is compensated; a smaller one is within the
 *     error of the estimate
 * @param motionMarginUm displacement beyond the range seen in learning at which templates are relearned
 * @param maxDistanceFraction limit on the distance between a relearned template and the saved one that it matches, as
 *     a fraction of its energy
 * @param minSpikeFraction minimum fraction of its unit's spikes that a relearned template needs to be matched
 * @param minSpikeCount minimum number of spikes that it needs
 */
public record SavedModelParameters(
        double maxRateErrorFraction,
        double maxContactOffsetUm,
        double minNoiseChangeFraction,
        double motionMarginUm,
        double maxDistanceFraction,
        double minSpikeFraction,
        int minSpikeCount)
        implements Serializable {
    public static final SavedModelParameters DEFAULT = new SavedModelParameters(
            /* maxRateErrorFraction= */ 1e-3,
            /* maxContactOffsetUm= */ 1,
            /* minNoiseChangeFraction= */ 0.05,
            /* motionMarginUm= */ 3,
            /* maxDistanceFraction= */ 0.25,
            /* minSpikeFraction= */ 0.05,
            /* minSpikeCount= */ 8);

    public SavedModelParameters {
        requireFraction("maxRateErrorFraction", maxRateErrorFraction);
        requireNonNegative("maxContactOffsetUm", maxContactOffsetUm);
        requireFraction("minNoiseChangeFraction", minNoiseChangeFraction);
        requireNonNegative("motionMarginUm", motionMarginUm);
        requirePositive("maxDistanceFraction", maxDistanceFraction);
        requireFraction("minSpikeFraction", minSpikeFraction);
        requirePositive("minSpikeCount", minSpikeCount);
    }
}
