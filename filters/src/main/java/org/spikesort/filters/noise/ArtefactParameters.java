package org.spikesort.filters.noise;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireFractionBelowOne;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Tuned constants of artefact detection. A power ratio is the mean square of a block over the noise variance.
 *
 * @param blockMs length of the blocks on which power is measured, before rounding to a multiple of 8 samples
 * @param maxSampledChannelCount maximum number of evenly spaced channels on which power is measured
 * @param channelQuantile quantile of the power ratios of those channels that represents a block
 * @param minPowerRatio power ratio above which a block is an artefact candidate
 * @param minPulseChannelCount minimum channel count at which a brief pulse can be distinguished from a spike
 * @param pulsePowerRatio power ratio above which a candidate is a possible artefact whatever its duration
 * @param minProbeChannelCount channel count from which {@code probePulsePowerRatio} applies instead
 * @param probePulsePowerRatio the same threshold on a probe, where no spike covers most channels
 * @param sustainedBlockCount length of the window in which a candidate is tested for sustained power
 * @param pausePowerFraction fraction of the window's mean power below which a block is a pause
 * @param maxPauseFraction fraction of pauses below which the window's power is sustained
 * @param guardBlockCount blocks that are added on either side of an artefact
 * @param troughRatio below {@code minProbeChannelCount} channels, a pulse is spike-shaped if its trough exceeds this
 *     multiple of its peak, and it passes {@code spikeDecayFraction}
 * @param spikeDecayFraction amplitude on the weakest channel, relative to the strongest, below which that holds
 * @param steepDecayFraction the same limit for a pulse of any polarity
 */
public record ArtefactParameters(
        double blockMs,
        int maxSampledChannelCount,
        double channelQuantile,
        float minPowerRatio,
        int minPulseChannelCount,
        float pulsePowerRatio,
        int minProbeChannelCount,
        float probePulsePowerRatio,
        int sustainedBlockCount,
        float pausePowerFraction,
        double maxPauseFraction,
        int guardBlockCount,
        float troughRatio,
        float spikeDecayFraction,
        float steepDecayFraction)
        implements Serializable {
    public static final ArtefactParameters DEFAULT = new ArtefactParameters(
            /* blockMs= */ 0.8,
            /* maxSampledChannelCount= */ 9,
            /* channelQuantile= */ 0.25,
            /* minPowerRatio= */ 3,
            /* minPulseChannelCount= */ 3,
            /* pulsePowerRatio= */ 1500,
            /* minProbeChannelCount= */ 24,
            /* probePulsePowerRatio= */ 100,
            /* sustainedBlockCount= */ 16,
            /* pausePowerFraction= */ 0.15f,
            /* maxPauseFraction= */ 0.25,
            /* guardBlockCount= */ 3,
            /* troughRatio= */ 1.3f,
            /* spikeDecayFraction= */ 0.85f,
            /* steepDecayFraction= */ 0.25f);

    public ArtefactParameters {
        requirePositive("blockMs", blockMs);
        requireAtLeast("maxSampledChannelCount", maxSampledChannelCount, 1);
        requireFractionBelowOne("channelQuantile", channelQuantile);
        requirePositive("minPowerRatio", minPowerRatio);
        requireAtLeast("minPulseChannelCount", minPulseChannelCount, 1);
        requirePositive("pulsePowerRatio", pulsePowerRatio);
        requireAtLeast("minProbeChannelCount", minProbeChannelCount, 1);
        requirePositive("probePulsePowerRatio", probePulsePowerRatio);
        requireAtLeast("sustainedBlockCount", sustainedBlockCount, 1);
        requireFraction("pausePowerFraction", pausePowerFraction);
        requireFraction("maxPauseFraction", maxPauseFraction);
        requireAtLeast("guardBlockCount", guardBlockCount, 0);
        requirePositive("troughRatio", troughRatio);
        requireFraction("spikeDecayFraction", spikeDecayFraction);
        requireFraction("steepDecayFraction", steepDecayFraction);
    }
}
