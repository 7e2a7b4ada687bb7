package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireAboveOne;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The removal of duplicate, collision and fragment templates. Distances are in noise standard deviations.
 *
 * @param minDuplicateScaleFactor lowest amplitude ratio of a duplicate with the same shape
 * @param maxDuplicateScaleFactor highest amplitude ratio of such a duplicate
 * @param amplitudeSquaredDistance squared amplitude distance that counts as much as a shape distance of one resolution
 * @param indistinctSquaredDistance unresolved templates below this squared distance are duplicates regardless of their
 *     trains
 * @param vetoNats evidence for two units from the trains that keeps other unresolved templates apart
 * @param confirmationNats evidence for one unit above which templates that differ in amplitude are duplicates
 * @param collisionMaxTemplateCount maximum number of templates whose sum explains a collision template
 * @param collisionRateRatio each of them needs this multiple of the collision template's spike count
 * @param collisionResidualSquaredNorm their sum must leave a squared norm below this plus
 *     {@code collisionResidualFraction} of the template's
 * @param collisionResidualFraction see {@code collisionResidualSquaredNorm}
 * @param fragmentMinSpikeCount a template is a fragment if its spikes at one lag from a stronger template's exceed this
 *     count plus {@code fragmentSpikeFraction} of all
 * @param fragmentSpikeFraction see {@code fragmentMinSpikeCount}; synchrony between neurons gives far less
 * @param collisionMarginCount a collision template has fewer spikes than this plus the coincidences of its first two
 *     members within a shift window
 * @param fragmentMaxLagMs maximum lag of a fragment; later parts of a long waveform lie beyond the frame, and keep
 *     templates of their own
 * @param guardMinSpikeCount a low-SNR template with more spikes is no duplicate of a clearly weaker one
 * @param guardEnergyRatio ratio of their energies from which the other is clearly weaker
 */
public record PruningParameters(
        double minDuplicateScaleFactor,
        double maxDuplicateScaleFactor,
        float amplitudeSquaredDistance,
        double indistinctSquaredDistance,
        double vetoNats,
        double confirmationNats,
        int collisionMaxTemplateCount,
        double collisionRateRatio,
        double collisionResidualSquaredNorm,
        double collisionResidualFraction,
        double fragmentMinSpikeCount,
        double fragmentSpikeFraction,
        double collisionMarginCount,
        double fragmentMaxLagMs,
        double guardMinSpikeCount,
        double guardEnergyRatio)
        implements Serializable {
    public static final PruningParameters DEFAULT = new PruningParameters(
            /* minDuplicateScaleFactor= */ 0.4,
            /* maxDuplicateScaleFactor= */ 2.5,
            /* amplitudeSquaredDistance= */ 5f,
            /* indistinctSquaredDistance= */ 3,
            /* vetoNats= */ 4,
            /* confirmationNats= */ 3,
            /* collisionMaxTemplateCount= */ 3,
            /* collisionRateRatio= */ 8,
            /* collisionResidualSquaredNorm= */ 4,
            /* collisionResidualFraction= */ 0.03,
            /* fragmentMinSpikeCount= */ 2,
            /* fragmentSpikeFraction= */ 0.7,
            /* collisionMarginCount= */ 30,
            /* fragmentMaxLagMs= */ 2.5,
            /* guardMinSpikeCount= */ 200,
            /* guardEnergyRatio= */ 1.2);

    public PruningParameters {
        requirePositive("minDuplicateScaleFactor", minDuplicateScaleFactor);
        requirePositive("maxDuplicateScaleFactor", maxDuplicateScaleFactor);
        requirePositive("amplitudeSquaredDistance", amplitudeSquaredDistance);
        requireNonNegative("indistinctSquaredDistance", indistinctSquaredDistance);
        requireNonNegative("vetoNats", vetoNats);
        requireNonNegative("confirmationNats", confirmationNats);
        requireAboveOne("collisionMaxTemplateCount", collisionMaxTemplateCount);
        requirePositive("collisionRateRatio", collisionRateRatio);
        requireNonNegative("collisionResidualSquaredNorm", collisionResidualSquaredNorm);
        requireFraction("collisionResidualFraction", collisionResidualFraction);
        requireNonNegative("fragmentMinSpikeCount", fragmentMinSpikeCount);
        requireFraction("fragmentSpikeFraction", fragmentSpikeFraction);
        requireLess(
                "minDuplicateScaleFactor", minDuplicateScaleFactor, "maxDuplicateScaleFactor", maxDuplicateScaleFactor);
        requireNonNegative("collisionMarginCount", collisionMarginCount);
        requirePositive("fragmentMaxLagMs", fragmentMaxLagMs);
        requireNonNegative("guardMinSpikeCount", guardMinSpikeCount);
        requirePositive("guardEnergyRatio", guardEnergyRatio);
    }
}
