package org.spikesort.sorter.streaming;

import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Timing of online sorting.
 *
 * @param minLatencyMs minimum latency that can be requested
 * @param maxLatencyMs maximum latency that can be requested
 * @param reservedLatencyMs part of the latency that is reserved for the lookahead, for ordering spikes and for
 *     computation; the remainder is the step length
 * @param lookaheadMs signal that must follow a spike's extremum: its tail, the spikes that overlap it, and the
 *     settling time of the filter
 * @param filterSettlingMs duration of the newest samples, which the filter distorts too much for detection
 * @param historyMs duration of past samples that stays readable
 */
public record StreamingParameters(
        double minLatencyMs,
        double maxLatencyMs,
        double reservedLatencyMs,
        double lookaheadMs,
        double filterSettlingMs,
        double historyMs)
        implements Serializable {
    public static final StreamingParameters DEFAULT = new StreamingParameters(
            /* minLatencyMs= */ 9,
            /* maxLatencyMs= */ 1000,
            /* reservedLatencyMs= */ 8.5,
            /* lookaheadMs= */ 5,
            /* filterSettlingMs= */ 1.5,
            /* historyMs= */ 100);

    public StreamingParameters {
        requirePositive("minLatencyMs", minLatencyMs);
        requirePositive("maxLatencyMs", maxLatencyMs);
        requirePositive("reservedLatencyMs", reservedLatencyMs);
        requirePositive("lookaheadMs", lookaheadMs);
        requireNonNegative("filterSettlingMs", filterSettlingMs);
        requirePositive("historyMs", historyMs);
        requireLess("minLatencyMs", minLatencyMs, "maxLatencyMs", maxLatencyMs);
        requireLess("reservedLatencyMs", reservedLatencyMs, "minLatencyMs", minLatencyMs);
        requireLess("lookaheadMs", lookaheadMs, "reservedLatencyMs", reservedLatencyMs);
    }
}
