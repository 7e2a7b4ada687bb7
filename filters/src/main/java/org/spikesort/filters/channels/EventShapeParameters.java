package org.spikesort.filters.channels;

import static org.spikesort.compute.check.ParameterChecks.requireAtMost;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of {@link TraceEventDetector}. Amplitudes in Sd are in standard deviations of the channel's noise,
 * and the rise of a peak is its amplitude above the minimum of its baseline interval.
 *
 * @param marginMs interval at either end of a trace that is not searched, and within which an action potential must
 *     fall; no other interval may exceed it
 * @param baselineMs interval before a peak from which its rise is measured
 * @param peakRadiusMs radius within which an action potential is the maximum
 * @param minOnsetSd increase over the last {@code peakRadiusMs} that an action potential must exceed
 * @param minRiseSd rise that an action potential must exceed
 * @param abruptMs lag over which a change counts as instantaneous
 * @param maxAbruptRiseFraction fraction of the rise below which the largest increase over {@code abruptMs} must stay
 * @param steepMs lag over which the slope of the rise is measured
 * @param minSteepRiseFraction fraction of the rise that the largest increase over {@code steepMs} must exceed
 * @param minFallFraction fraction of the rise by which the trace must fall after the peak
 * @param minWidthMs width at half the rise that an action potential must exceed
 * @param stepEdgeMs half-width of the edge of a current step
 * @param stepInnerMs distance from the edge at which the plateaus of a step begin
 * @param stepOuterMs distance from the edge up to which the plateaus must be steady
 * @param minStepSd change that a step must exceed, across the edge and between the plateaus
 * @param minEdgeFraction fraction of the change between the plateaus that the change across the edge must exceed
 * @param maxPlateauChangeFraction fraction of that change below which the summed change within both plateaus must stay
 * @param spikeFlankMs length of either flank of an extracellular spike
 * @param minFlankSumSd sum of the amplitudes of both flanks that a spike must exceed
 * @param maxFlankRatio ratio of the flanks' amplitudes below which a spike must stay
 */
public record EventShapeParameters(
        double marginMs,
        double baselineMs,
        double peakRadiusMs,
        double minOnsetSd,
        double minRiseSd,
        double abruptMs,
        float maxAbruptRiseFraction,
        double steepMs,
        float minSteepRiseFraction,
        float minFallFraction,
        double minWidthMs,
        double stepEdgeMs,
        double stepInnerMs,
        double stepOuterMs,
        double minStepSd,
        float minEdgeFraction,
        float maxPlateauChangeFraction,
        double spikeFlankMs,
        double minFlankSumSd,
        float maxFlankRatio)
        implements Serializable {
    public static final EventShapeParameters DEFAULT = new EventShapeParameters(
            /* marginMs= */ 4,
            /* baselineMs= */ 3,
            /* peakRadiusMs= */ 1,
            /* minOnsetSd= */ 12,
            /* minRiseSd= */ 25,
            /* abruptMs= */ 0.14,
            /* maxAbruptRiseFraction= */ 0.9f,
            /* steepMs= */ 0.5,
            /* minSteepRiseFraction= */ 0.35f,
            /* minFallFraction= */ 0.3f,
            /* minWidthMs= */ 0.25,
            /* stepEdgeMs= */ 0.3,
            /* stepInnerMs= */ 1,
            /* stepOuterMs= */ 3,
            /* minStepSd= */ 12,
            /* minEdgeFraction= */ 0.6f,
            /* maxPlateauChangeFraction= */ 0.3f,
            /* spikeFlankMs= */ 0.5,
            /* minFlankSumSd= */ 14,
            /* maxFlankRatio= */ 3);

    public EventShapeParameters {
        requirePositive("marginMs", marginMs);
        requirePositive("baselineMs", baselineMs);
        requirePositive("peakRadiusMs", peakRadiusMs);
        requirePositive("minOnsetSd", minOnsetSd);
        requirePositive("minRiseSd", minRiseSd);
        requirePositive("abruptMs", abruptMs);
        requireFraction("maxAbruptRiseFraction", maxAbruptRiseFraction);
        requirePositive("steepMs", steepMs);
        requireFraction("minSteepRiseFraction", minSteepRiseFraction);
        requireFraction("minFallFraction", minFallFraction);
        requireNonNegative("minWidthMs", minWidthMs);
        requirePositive("stepEdgeMs", stepEdgeMs);
        requirePositive("stepInnerMs", stepInnerMs);
        requirePositive("stepOuterMs", stepOuterMs);
        requirePositive("minStepSd", minStepSd);
        requireFraction("minEdgeFraction", minEdgeFraction);
        requireFraction("maxPlateauChangeFraction", maxPlateauChangeFraction);
        requirePositive("spikeFlankMs", spikeFlankMs);
        requirePositive("minFlankSumSd", minFlankSumSd);
        requirePositive("maxFlankRatio", maxFlankRatio);
        requireAtMost("baselineMs", baselineMs, "marginMs", marginMs);
        requireAtMost("peakRadiusMs", peakRadiusMs, "marginMs", marginMs);
        requireAtMost("stepEdgeMs", stepEdgeMs, "marginMs", marginMs);
        requireAtMost("stepOuterMs", stepOuterMs, "marginMs", marginMs);
        requireAtMost("spikeFlankMs", spikeFlankMs, "marginMs", marginMs);
        requireAtMost("stepInnerMs", stepInnerMs, "stepOuterMs", stepOuterMs);
    }
}
