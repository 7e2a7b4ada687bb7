package org.spikesort.sorter.thesis;

import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;
import java.util.List;
import org.spikesort.sorter.parameters.ParameterValues;

/**
 * Parameters of {@link ShiftedTemplateBank}. Norms are in standard deviations of the noise, and energies in its
 * variance.
 *
 * @param amplitudeFactors non-zero values of a latent variable (Phi), in ascending order
 * @param maxBackgroundNormSd as in the thesis, the smallest amplitude models distant neurons, provided that its norm
 *     is below this
 * @param minEnergySd2 energy that a part of a template must exceed to become an atom; less is indistinguishable from
 *     noise
 * @param maxJitterEnergySd2 maximum mean residual energy of a spike between two shifts, which sets their spacing
 * @param maxPhaseCount maximum number of shifts per sample
 * @param initialActiveCount expected number of active atoms per window under the initial prior
 */
public record TemplateBankParameters(
        List<Float> amplitudeFactors,
        double maxBackgroundNormSd,
        double minEnergySd2,
        double maxJitterEnergySd2,
        int maxPhaseCount,
        double initialActiveCount)
        implements Serializable {
    public static final TemplateBankParameters DEFAULT = new TemplateBankParameters(
            /* amplitudeFactors= */ List.of(0.45f, 0.65f, 0.82f, 1f, 1.16f),
            /* maxBackgroundNormSd= */ 14,
            /* minEnergySd2= */ 12,
            /* maxJitterEnergySd2= */ 8,
            /* maxPhaseCount= */ 3,
            /* initialActiveCount= */ 0.5);

    public TemplateBankParameters {
        amplitudeFactors = ParameterValues.copyPositiveValues("amplitudeFactors", amplitudeFactors);
        requirePositive("maxBackgroundNormSd", maxBackgroundNormSd);
        requirePositive("minEnergySd2", minEnergySd2);
        requirePositive("maxJitterEnergySd2", maxJitterEnergySd2);
        requirePositive("maxPhaseCount", maxPhaseCount);
        requirePositive("initialActiveCount", initialActiveCount);
    }
}
