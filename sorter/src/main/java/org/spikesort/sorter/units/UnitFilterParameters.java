package org.spikesort.sorter.units;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Thresholds that separate units from background. Norms are in standard deviations of the noise, and probabilities
 * are means over a train.
 *
 * @param minSpikeCount minimum number of spikes of a unit; smaller trains are usually collision residuals
 * @param minCertainSpikeCount replaces {@code minSpikeCount} above {@code certainProbability}
 * @param certainProbability probability above which {@code minCertainSpikeCount} applies
 * @param minProbability probability that a unit must exceed, unless its norm exceeds {@code unconditionalNormSd}
 * @param minNormSd norm that a unit must exceed
 * @param highSnrNormSd norm above which ISI violations and periodicity are not tested
 * @param unconditionalNormSd norm above which the probability is not tested either
 * @param lenientProbability probability above which the lenient limit on ISI violations replaces the strict one
 * @param lenientViolationCount constant term of the lenient limit; such a train still has a few false spikes
 * @param lenientViolationFraction its other term, as a fraction of the violations of a Poisson train
 * @param strictViolationCount constant term of the strict limit
 * @param strictViolationFraction its other term, as a fraction of the violations of a Poisson train
 * @param artefactChannelCount number of nearest channels whose units are tested as the cause of a subtraction
 *     artefact
 * @param artefactNormRatio ratio by which the norm of such a unit must exceed that of the train
 * @param artefactRadiusMs maximum lag at which a spike coincides with a spike of such a unit
 * @param artefactControlShiftRadii shift at which chance coincidences are counted, in multiples of {@code
 *     artefactRadiusMs}
 * @param maxCoincidentFraction maximum fraction of a unit's spikes that are coincident, corrected for chance
 * @param fixedLags the test for later parts of the waveform of a unit on the {@code artefactChannelCount} nearest
 *     channels
 */
public record UnitFilterParameters(
        int minSpikeCount,
        int minCertainSpikeCount,
        double certainProbability,
        double minProbability,
        double minNormSd,
        double highSnrNormSd,
        double unconditionalNormSd,
        double lenientProbability,
        double lenientViolationCount,
        double lenientViolationFraction,
        double strictViolationCount,
        double strictViolationFraction,
        int artefactChannelCount,
        double artefactNormRatio,
        double artefactRadiusMs,
        int artefactControlShiftRadii,
        double maxCoincidentFraction,
        FixedLagParameters fixedLags)
        implements Serializable {
    public static final UnitFilterParameters DEFAULT = new UnitFilterParameters(
            /* minSpikeCount= */ 30,
            /* minCertainSpikeCount= */ 8,
            /* certainProbability= */ 0.95,
            /* minProbability= */ 0.8,
            /* minNormSd= */ 4.7,
            /* highSnrNormSd= */ 7,
            /* unconditionalNormSd= */ 14,
            /* lenientProbability= */ 0.87,
            /* lenientViolationCount= */ 1,
            /* lenientViolationFraction= */ 0.4,
            /* strictViolationCount= */ 0.5,
            /* strictViolationFraction= */ 0.1,
            /* artefactChannelCount= */ 32,
            /* artefactNormRatio= */ 4,
            /* artefactRadiusMs= */ 4,
            /* artefactControlShiftRadii= */ 20,
            /* maxCoincidentFraction= */ 0.6,
            FixedLagParameters.DEFAULT);

    public UnitFilterParameters {
        requirePositive("minSpikeCount", minSpikeCount);
        requirePositive("minCertainSpikeCount", minCertainSpikeCount);
        requireFraction("certainProbability", certainProbability);
        requireFraction("minProbability", minProbability);
        requirePositive("minNormSd", minNormSd);
        requirePositive("highSnrNormSd", highSnrNormSd);
        requirePositive("unconditionalNormSd", unconditionalNormSd);
        requireFraction("lenientProbability", lenientProbability);
        requireNonNegative("lenientViolationCount", lenientViolationCount);
        requireFraction("lenientViolationFraction", lenientViolationFraction);
        requireNonNegative("strictViolationCount", strictViolationCount);
        requireFraction("strictViolationFraction", strictViolationFraction);
        requirePositive("artefactChannelCount", artefactChannelCount);
        requirePositive("artefactNormRatio", artefactNormRatio);
        requirePositive("artefactRadiusMs", artefactRadiusMs);
        requirePositive("artefactControlShiftRadii", artefactControlShiftRadii);
        requireFraction("maxCoincidentFraction", maxCoincidentFraction);
        requireLess("minCertainSpikeCount", minCertainSpikeCount, "minSpikeCount", minSpikeCount);
        requireLess("minNormSd", minNormSd, "highSnrNormSd", highSnrNormSd);
        requireLess("highSnrNormSd", highSnrNormSd, "unconditionalNormSd", unconditionalNormSd);
    }
}
