package org.spikesort.sorter.preprocessing;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of the band-pass filter and of decimation.
 *
 * @param lowHz lower edge of the pass band
 * @param maxHighHz upper edge of the pass band, unless {@code maxNyquistFraction} gives a lower one
 * @param maxNyquistFraction upper limit of the pass band, as a fraction of the Nyquist frequency after decimation
 * @param minDecimatedRateHz lowest sampling rate that decimation may produce
 */
public record BandParameters(double lowHz, double maxHighHz, double maxNyquistFraction, double minDecimatedRateHz)
        implements Serializable {
    public static final BandParameters DEFAULT = new BandParameters(
            /* lowHz= */ 250, /* maxHighHz= */ 7000, /* maxNyquistFraction= */ 0.8, /* minDecimatedRateHz= */ 12000);

    public BandParameters {
        requirePositive("lowHz", lowHz);
        requirePositive("maxHighHz", maxHighHz);
        requireFraction("maxNyquistFraction", maxNyquistFraction);
        requirePositive("minDecimatedRateHz", minDecimatedRateHz);
        requireLess("lowHz", lowHz, "maxHighHz", maxHighHz);
    }

    /** Returns the number of recording samples per sample after decimation. */
    public int computeDecimation(double rateHz) {
        return (int) Math.max(1, rateHz / minDecimatedRateHz);
    }

    /** Returns the pass band for a recording at {@code rateHz}. It is narrow enough for decimation. */
    public PassBand computePassBand(double rateHz) {
        return new PassBand(lowHz, Math.min(maxHighHz, maxNyquistFraction * rateHz / computeDecimation(rateHz) / 2));
    }
}
