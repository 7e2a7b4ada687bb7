package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The dead times and all refractory windows of the sorter.
 *
 * @param deadTimeMs minimum interval between two spikes of one unit; also the tolerance within which two spike times
 *     count as one spike
 * @param windowDeadTimeMs the dead time of the fixed-window (thesis) methods
 * @param correlogramStartMs start of the lag range in which the split and merge tests count coincidences
 * @param correlogramEndMs end of that lag range
 * @param violationStartMs shortest ISI at which both spikes are detectable, and so count as a violation in the quality
 *     metrics
 * @param violationEndMs ISIs from {@code violationStartMs} up to this one are violations
 * @param reportedViolationMs refractory period of the reported ISI violation metrics; the customary value
 * @param priorSplitMs edge between the two refractory ISI bins of the spike prior
 * @param priorEndMs end of the refractory ISI bins of the spike prior
 */
public record RefractoryParameters(
        double deadTimeMs,
        double windowDeadTimeMs,
        double correlogramStartMs,
        double correlogramEndMs,
        double violationStartMs,
        double violationEndMs,
        double reportedViolationMs,
        double priorSplitMs,
        double priorEndMs)
        implements Serializable {
    public static final RefractoryParameters DEFAULT = new RefractoryParameters(
            /* deadTimeMs= */ 0.4,
            /* windowDeadTimeMs= */ 0.5,
            /* correlogramStartMs= */ 0.6,
            /* correlogramEndMs= */ 2,
            /* violationStartMs= */ 0.7,
            /* violationEndMs= */ 2,
            /* reportedViolationMs= */ 1.5,
            /* priorSplitMs= */ 1.5,
            /* priorEndMs= */ 2.5);

    public RefractoryParameters {
        requirePositive("deadTimeMs", deadTimeMs);
        requirePositive("windowDeadTimeMs", windowDeadTimeMs);
        requireNonNegative("correlogramStartMs", correlogramStartMs);
        requirePositive("correlogramEndMs", correlogramEndMs);
        requireNonNegative("violationStartMs", violationStartMs);
        requirePositive("violationEndMs", violationEndMs);
        requirePositive("reportedViolationMs", reportedViolationMs);
        requirePositive("priorSplitMs", priorSplitMs);
        requirePositive("priorEndMs", priorEndMs);
        requireLess("correlogramStartMs", correlogramStartMs, "correlogramEndMs", correlogramEndMs);
        requireLess("violationStartMs", violationStartMs, "violationEndMs", violationEndMs);
        requireLess("deadTimeMs", deadTimeMs, "priorSplitMs", priorSplitMs);
        requireLess("priorSplitMs", priorSplitMs, "priorEndMs", priorEndMs);
    }
}
