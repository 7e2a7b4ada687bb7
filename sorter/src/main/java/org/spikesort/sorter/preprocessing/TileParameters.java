package org.spikesort.sorter.preprocessing;

import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of the division of a recording into tiles. Sample counts apply after decimation.
 *
 * @param targetValueCount samples times channels of a tile, before its length is rounded down to a power of two
 * @param minLengthSamples minimum tile length, without margins
 * @param maxLengthSamples maximum tile length, without margins
 * @param marginMs context on either side of a tile
 * @param minMarginSamples minimum length of that context
 * @param gapMarginMs time that is masked on either side of missing or flat data
 */
public record TileParameters(
        int targetValueCount,
        int minLengthSamples,
        int maxLengthSamples,
        double marginMs,
        int minMarginSamples,
        double gapMarginMs)
        implements Serializable {
    public static final TileParameters DEFAULT = new TileParameters(
            /* targetValueCount= */ 3_200_000,
            /* minLengthSamples= */ 4096,
            /* maxLengthSamples= */ 16384,
            /* marginMs= */ 10,
            /* minMarginSamples= */ 128,
            /* gapMarginMs= */ 2);

    public TileParameters {
        requirePositive("targetValueCount", targetValueCount);
        requirePositive("minLengthSamples", minLengthSamples);
        requirePositive("maxLengthSamples", maxLengthSamples);
        requirePositive("marginMs", marginMs);
        requirePositive("minMarginSamples", minMarginSamples);
        requireNonNegative("gapMarginMs", gapMarginMs);
        requireLess("minLengthSamples", minLengthSamples, "maxLengthSamples", maxLengthSamples);
    }
}
