package org.spikesort.filters.channels;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned thresholds for classifying a channel by its events.
 *
 * @param minActionPotentialRiseSd rise, in noise standard deviations, above which a candidate counts as intracellular
 * @param minActionPotentialWidthMs width at half the rise above which a candidate counts as intracellular
 * @param minActionPotentialCount action potentials from which a channel is intracellular
 * @param afterActionPotentialMs interval after an action potential in which troughs are not counted
 * @param minStepCount steps from which a channel is a current monitor
 * @param stepTransientMs radius around a step on any tested channel within which spikes are not counted
 * @param minSpikeCount spikes of one polarity from which a channel has extracellular spikes
 * @param minSpikeRateHz rate that those spikes must reach as well
 * @param minTroughsPerActionPotential ratio above which troughs cannot be explained by missed action potentials
 */
public record EventCountParameters(
        double minActionPotentialRiseSd,
        double minActionPotentialWidthMs,
        int minActionPotentialCount,
        int afterActionPotentialMs,
        int minStepCount,
        double stepTransientMs,
        int minSpikeCount,
        double minSpikeRateHz,
        double minTroughsPerActionPotential)
        implements Serializable {
    public static final EventCountParameters DEFAULT = new EventCountParameters(
            /* minActionPotentialRiseSd= */ 40,
            /* minActionPotentialWidthMs= */ 0.55,
            /* minActionPotentialCount= */ 2,
            /* afterActionPotentialMs= */ 6,
            /* minStepCount= */ 2,
            /* stepTransientMs= */ 2,
            /* minSpikeCount= */ 2,
            /* minSpikeRateHz= */ 0.15,
            /* minTroughsPerActionPotential= */ 0.5);

    public EventCountParameters {
        requirePositive("minActionPotentialRiseSd", minActionPotentialRiseSd);
        requireNonNegative("minActionPotentialWidthMs", minActionPotentialWidthMs);
        requireAtLeast("minActionPotentialCount", minActionPotentialCount, 1);
        requireAtLeast("afterActionPotentialMs", afterActionPotentialMs, 0);
        requireAtLeast("minStepCount", minStepCount, 1);
        requireNonNegative("stepTransientMs", stepTransientMs);
        requireAtLeast("minSpikeCount", minSpikeCount, 1);
        requireNonNegative("minSpikeRateHz", minSpikeRateHz);
        requireNonNegative("minTroughsPerActionPotential", minTroughsPerActionPotential);
    }
}
