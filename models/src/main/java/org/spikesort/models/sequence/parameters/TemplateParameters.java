package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The extent of a template in time and across channels, and the norms that classify it. Norms are in noise standard
 * deviations; an energy is a squared norm.
 *
 * @param beforePeakMs template duration before its extremum
 * @param afterPeakMs template duration after its extremum; it covers the filter ringing of a large spike, which low-SNR
 *     templates would otherwise match
 * @param shiftWindowMs range of the shifts that are searched jointly
 * @param shiftsPerMs target number of sub-sample shifts per millisecond
 * @param maxPhaseCount maximum number of sub-sample shifts per sample
 * @param maxTetrodeChannelCount a group with more connected channels is a probe, on which distinct units seldom have
 *     similar templates
 * @param minCompetingChannelCount a template is always a candidate on this many channels nearest to its peak
 * @param competingEnergyFraction it is also a candidate on each channel with over this fraction of its peak channel's
 *     energy
 * @param backgroundNormSd a template with a lower norm is background, not a unit
 * @param lowSnrSquaredNorm a template with a lower squared norm represents assorted weak spikes, and is not resolved
 *     finely
 * @param maxContactGapUm no template spans contacts that are linked only by gaps wider than this
 * @param backgroundHazardFraction a low-SNR template is also background if its rate within the refractory period
 *     exceeds this fraction of its mean rate
 * @param tetrodeBeforePeakMs replaces {@code beforePeakMs} except on a probe; on few channels all spikes overlap in
 *     space, so the ringing of a burst adds up
 */
public record TemplateParameters(
        double beforePeakMs,
        double afterPeakMs,
        double shiftWindowMs,
        double shiftsPerMs,
        int maxPhaseCount,
        int maxTetrodeChannelCount,
        int minCompetingChannelCount,
        float competingEnergyFraction,
        double backgroundNormSd,
        float lowSnrSquaredNorm,
        double maxContactGapUm,
        double backgroundHazardFraction,
        double tetrodeBeforePeakMs)
        implements Serializable {
    public static final TemplateParameters DEFAULT = new TemplateParameters(
            /* beforePeakMs= */ 1.5,
            /* afterPeakMs= */ 2.7,
            /* shiftWindowMs= */ 1.2,
            /* shiftsPerMs= */ 60,
            /* maxPhaseCount= */ 6,
            /* maxTetrodeChannelCount= */ 8,
            /* minCompetingChannelCount= */ 8,
            /* competingEnergyFraction= */ 0.12f,
            /* backgroundNormSd= */ 4.5,
            /* lowSnrSquaredNorm= */ 36f,
            /* maxContactGapUm= */ 150,
            /* backgroundHazardFraction= */ 0.5,
            /* tetrodeBeforePeakMs= */ 2.5);

    public TemplateParameters {
        requirePositive("beforePeakMs", beforePeakMs);
        requirePositive("afterPeakMs", afterPeakMs);
        requirePositive("shiftWindowMs", shiftWindowMs);
        requirePositive("shiftsPerMs", shiftsPerMs);
        requirePositive("maxPhaseCount", maxPhaseCount);
        requirePositive("maxTetrodeChannelCount", maxTetrodeChannelCount);
        requirePositive("minCompetingChannelCount", minCompetingChannelCount);
        requireFraction("competingEnergyFraction", competingEnergyFraction);
        requireNonNegative("backgroundNormSd", backgroundNormSd);
        requireNonNegative("lowSnrSquaredNorm", lowSnrSquaredNorm);
        requirePositive("maxContactGapUm", maxContactGapUm);
        requireFraction("backgroundHazardFraction", backgroundHazardFraction);
        requirePositive("tetrodeBeforePeakMs", tetrodeBeforePeakMs);
    }
}
