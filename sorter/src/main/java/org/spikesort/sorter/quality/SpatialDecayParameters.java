package org.spikesort.sorter.quality;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of {@link SpatialDecay}. A variation is the coefficient of variation of the amplitude across channels.
 *
 * @param minChannelCount minimum number of channels for any test
 * @param minProbeSpanUm distance between channels above which a neuron's amplitude must vary
 * @param maxProbeVariation variation below which a waveform over such a distance is an artefact
 * @param maxShapeVariation variation below which a waveform without a spike's shape is an artefact
 * @param maxHalfWidthMs maximum width of a spike's wide-band trough at half its depth
 * @param minReboundFraction minimum height of a spike's wide-band peak after the trough, relative to its depth
 * @param troughRadiusMs maximum offset between the band-passed and the wide-band trough
 * @param maxUniformVariation variation below which a waveform of any shape is an artefact
 * @param minUniformChannelCount minimum number of channels for {@code maxUniformVariation} to apply
 * @param minUniformSnr SNR above which it applies; a distant neuron can be equal on all wires
 */
public record SpatialDecayParameters(
        int minChannelCount,
        double minProbeSpanUm,
        double maxProbeVariation,
        double maxShapeVariation,
        double maxHalfWidthMs,
        double minReboundFraction,
        double troughRadiusMs,
        double maxUniformVariation,
        int minUniformChannelCount,
        double minUniformSnr)
        implements Serializable {
    public static final SpatialDecayParameters DEFAULT = new SpatialDecayParameters(
            /* minChannelCount= */ 3,
            /* minProbeSpanUm= */ 80,
            /* maxProbeVariation= */ 0.1,
            /* maxShapeVariation= */ 0.15,
            /* maxHalfWidthMs= */ 0.6,
            /* minReboundFraction= */ 0.03,
            /* troughRadiusMs= */ 0.3,
            /* maxUniformVariation= */ 0.015,
            /* minUniformChannelCount= */ 4,
            /* minUniformSnr= */ 10);

    public SpatialDecayParameters {
        requirePositive("minChannelCount", minChannelCount);
        requirePositive("minProbeSpanUm", minProbeSpanUm);
        requireFraction("maxProbeVariation", maxProbeVariation);
        requireFraction("maxShapeVariation", maxShapeVariation);
        requirePositive("maxHalfWidthMs", maxHalfWidthMs);
        requireFraction("minReboundFraction", minReboundFraction);
        requirePositive("troughRadiusMs", troughRadiusMs);
        requireFraction("maxUniformVariation", maxUniformVariation);
        requirePositive("minUniformChannelCount", minUniformChannelCount);
        requirePositive("minUniformSnr", minUniformSnr);
    }
}
