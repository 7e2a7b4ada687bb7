package org.spikesort.models.sequence.parameters;

import static java.util.Objects.requireNonNull;
import static org.spikesort.compute.check.ParameterChecks.requireFinite;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The grouping of templates into units, by the log odds that two templates belong to one unit.
 *
 * @param minExplainedFraction two templates are linked only if their relative distance is below one minus this
 * @param priorNats log odds of a link at zero distance
 * @param transientPriorNats the same for a transient template on a probe, which is often a drifting unit
 * @param distanceCostNats log odds lost per unit of relative distance
 * @param continuity the test for a gap between the spikes of two templates
 * @param maxUnitToLinkRatio a link merges two units only if the smaller has at most this multiple of the spikes of the
 *     link's rarer template
 * @param refractoryNatsAtUnitDistance the evidence from a common refractory period is at most this, divided by the
 *     distance of the two shapes in noise standard deviations
 */
public record MergeParameters(
        double minExplainedFraction,
        double priorNats,
        double transientPriorNats,
        double distanceCostNats,
        Continuity continuity,
        double maxUnitToLinkRatio,
        double refractoryNatsAtUnitDistance)
        implements Serializable {
    public static final MergeParameters DEFAULT = new MergeParameters(
            /* minExplainedFraction= */ 0.65,
            /* priorNats= */ 1,
            /* transientPriorNats= */ 4,
            /* distanceCostNats= */ 40,
            Continuity.DEFAULT,
            /* maxUnitToLinkRatio= */ 2.5,
            /* refractoryNatsAtUnitDistance= */ 20);

    public MergeParameters {
        requireFraction("minExplainedFraction", minExplainedFraction);
        requireFinite("priorNats", priorNats);
        requireFinite("transientPriorNats", transientPriorNats);
        requireNonNegative("distanceCostNats", distanceCostNats);
        requireNonNull(continuity, "continuity");
        requirePositive("maxUnitToLinkRatio", maxUnitToLinkRatio);
        requireNonNegative("refractoryNatsAtUnitDistance", refractoryNatsAtUnitDistance);
    }

    /**
     * The test of whether the spikes of two templates form one mode or two, from the count of ambiguous spikes.
     * Distances are norms.
     *
     * @param maxTetrodeDistanceSd except on a probe, ambiguous spikes beyond this distance are outliers, and no
     *     evidence for one mode
     * @param maxEvidenceNats upper limit of the evidence for one mode, since real waveforms vary beyond the noise; also
     *     the penalty for a low-SNR template
     * @param maxPenaltyNats upper limit of the evidence for two modes
     * @param ambiguousSpikeProbability a spike is ambiguous if both templates have over this posterior probability
     * @param ambiguousLogOddsNats the log odds within which that holds: about nine to one
     * @param outlierSpikeCount ambiguous spikes that outliers add to two modes
     * @param twoModeDensityFactor scale of the spike density midway between two modes
     * @param twoModeDecaySquaredDistance squared distance over which that density falls by a factor of e
     * @param oneModeDensityFactor spike density at the centre of one mode, times the distance
     * @param closeDistanceSd pairs below this distance gain log odds: they leave no gap, but distinct units are seldom
     *     so similar
     * @param closeNatsPerSd log odds gained per standard deviation below {@code closeDistanceSd}
     * @param closeRangeSd range of distances over which that gain grows
     */
    public record Continuity(
            double maxTetrodeDistanceSd,
            double maxEvidenceNats,
            double maxPenaltyNats,
            double ambiguousSpikeProbability,
            double ambiguousLogOddsNats,
            double outlierSpikeCount,
            double twoModeDensityFactor,
            double twoModeDecaySquaredDistance,
            double oneModeDensityFactor,
            double closeDistanceSd,
            double closeNatsPerSd,
            double closeRangeSd)
            implements Serializable {
        public static final Continuity DEFAULT = new Continuity(
                /* maxTetrodeDistanceSd= */ 5.5,
                /* maxEvidenceNats= */ 4,
                /* maxPenaltyNats= */ 1,
                /* ambiguousSpikeProbability= */ 0.1,
                /* ambiguousLogOddsNats= */ 2.2,
                /* outlierSpikeCount= */ 0.2,
                /* twoModeDensityFactor= */ 0.4,
                /* twoModeDecaySquaredDistance= */ 9,
                /* oneModeDensityFactor= */ 0.55,
                /* closeDistanceSd= */ 4,
                /* closeNatsPerSd= */ 2,
                /* closeRangeSd= */ 2);

        public Continuity {
            requirePositive("maxTetrodeDistanceSd", maxTetrodeDistanceSd);
            requireNonNegative("maxEvidenceNats", maxEvidenceNats);
            requireNonNegative("maxPenaltyNats", maxPenaltyNats);
            requireFraction("ambiguousSpikeProbability", ambiguousSpikeProbability);
            requirePositive("ambiguousLogOddsNats", ambiguousLogOddsNats);
            requirePositive("outlierSpikeCount", outlierSpikeCount);
            requirePositive("twoModeDensityFactor", twoModeDensityFactor);
            requirePositive("twoModeDecaySquaredDistance", twoModeDecaySquaredDistance);
            requirePositive("oneModeDensityFactor", oneModeDensityFactor);
            requireNonNegative("closeDistanceSd", closeDistanceSd);
            requireNonNegative("closeNatsPerSd", closeNatsPerSd);
            requireNonNegative("closeRangeSd", closeRangeSd);
        }
    }
}
