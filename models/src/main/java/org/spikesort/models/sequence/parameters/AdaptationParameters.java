package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;

import java.io.Serializable;

/**
 * The adaptation of a saved dictionary to another recording. Squared norms are in noise variances.
 *
 * @param minSpikeCount a template with a lower expected spike count keeps its saved prior
 * @param newMinSquaredNorm squared norm that a new template must exceed; below it, each run of learning represents
 *     distant neurons differently
 * @param newMinSpikeCount spikes that a new template needs
 * @param newMinRateHz lower limit of its rate times its relative distance, since collisions of known units give rare,
 *     slightly different waveforms
 * @param newMinSquaredDistance squared distance to every saved template that it must exceed
 * @param newMinDistanceFraction relative distance to every saved template that it must exceed
 * @param maxNewTemplateFraction the dictionary no longer fits if the new templates exceed this fraction of the saved
 *     ones
 */
public record AdaptationParameters(
        double minSpikeCount,
        double newMinSquaredNorm,
        double newMinSpikeCount,
        double newMinRateHz,
        double newMinSquaredDistance,
        double newMinDistanceFraction,
        double maxNewTemplateFraction)
        implements Serializable {
    public static final AdaptationParameters DEFAULT = new AdaptationParameters(
            /* minSpikeCount= */ 8,
            /* newMinSquaredNorm= */ 80,
            /* newMinSpikeCount= */ 20,
            /* newMinRateHz= */ 0.06,
            /* newMinSquaredDistance= */ 20,
            /* newMinDistanceFraction= */ 0.04,
            /* maxNewTemplateFraction= */ 0.02);

    public AdaptationParameters {
        requireNonNegative("minSpikeCount", minSpikeCount);
        requireNonNegative("newMinSquaredNorm", newMinSquaredNorm);
        requireNonNegative("newMinSpikeCount", newMinSpikeCount);
        requireNonNegative("newMinRateHz", newMinRateHz);
        requireNonNegative("newMinSquaredDistance", newMinSquaredDistance);
        requireFraction("newMinDistanceFraction", newMinDistanceFraction);
        requireFraction("maxNewTemplateFraction", maxNewTemplateFraction);
    }
}
