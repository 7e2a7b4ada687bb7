package org.spikesort.filters.drift;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of the depth-amplitude histogram.
 *
 * @param depthBinUm bin width along the probe
 * @param amplitudeBinCount number of amplitude bins, including one of padding at either end
 * @param binsPerOctave amplitude bins for each doubling of the amplitude
 * @param floorFraction fraction of the mean density that is added to every bin, which bounds the cost of a peak of an
 *     unobserved unit
 * @param floorPeakCount pseudo-count that is added to every bin as well
 */
public record HistogramParameters(
        float depthBinUm, int amplitudeBinCount, float binsPerOctave, double floorFraction, double floorPeakCount)
        implements Serializable {
    public static final HistogramParameters DEFAULT = new HistogramParameters(
            /* depthBinUm= */ 2,
            /* amplitudeBinCount= */ 24,
            /* binsPerOctave= */ 4,
            /* floorFraction= */ 0.5,
            /* floorPeakCount= */ 0.05);

    public HistogramParameters {
        requirePositive("depthBinUm", depthBinUm);
        requireAtLeast("amplitudeBinCount", amplitudeBinCount, 3);
        requirePositive("binsPerOctave", binsPerOctave);
        requireNonNegative("floorFraction", floorFraction);
        requirePositive("floorPeakCount", floorPeakCount);
    }
}
