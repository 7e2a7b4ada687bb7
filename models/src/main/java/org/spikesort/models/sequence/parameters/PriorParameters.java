package org.spikesort.models.sequence.parameters;

import static java.util.Objects.requireNonNull;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The prior on a template's rate and amplitude, by ISI bin. Amplitudes are multiples of the template.
 *
 * @param pseudoSpikeCount pseudo-count that shrinks a bin's hazard and mean amplitude
 * @param refractoryPseudoSpikeCount pseudo-count in the numerator of a refractory bin's hazard; it is small, so that
 *     only many spikes raise that hazard
 * @param variancePseudoSpikeCount pseudo-count that shrinks a bin's amplitude variance
 * @param initialAmplitudeVariance variance towards which the longest bin is shrunk
 * @param minAmplitudeSdFraction lower limit of the amplitude's standard deviation
 * @param maxAmplitudeSdFraction upper limit of the amplitude's standard deviation
 * @param maxRestedAmplitudeVariance upper limit of the variance in the longest bin, except for low-SNR templates; a
 *     higher one lets a template absorb the smaller spikes of distant neurons
 * @param minRecoveryFraction lower limit of a bin's mean amplitude
 * @param minGainFraction lower limit of the amplitude trend
 * @param burstRateHz during learning, lower limit of the rate in the burst bins, so that unseen bursts can be found
 * @param burstEnergyFraction that limit applies above this fraction of {@link TemplateParameters#lowSnrSquaredNorm}
 * @param burstRecoveryFraction where it applies, upper limit of the mean amplitude, relative to the longest bin's
 * @param burstAmplitudeVariance where it applies, lower limit of the amplitude variance
 * @param isiBins the edges of the ISI bins
 * @param trend the slow trends of rate and amplitude
 */
public record PriorParameters(
        double pseudoSpikeCount,
        double refractoryPseudoSpikeCount,
        double variancePseudoSpikeCount,
        double initialAmplitudeVariance,
        float minAmplitudeSdFraction,
        float maxAmplitudeSdFraction,
        float maxRestedAmplitudeVariance,
        double minRecoveryFraction,
        float minGainFraction,
        double burstRateHz,
        double burstEnergyFraction,
        float burstRecoveryFraction,
        float burstAmplitudeVariance,
        IsiBins isiBins,
        TrendParameters trend)
        implements Serializable {
    public static final PriorParameters DEFAULT = new PriorParameters(
            /* pseudoSpikeCount= */ 3,
            /* refractoryPseudoSpikeCount= */ 0.1,
            /* variancePseudoSpikeCount= */ 9,
            /* initialAmplitudeVariance= */ 0.01,
            /* minAmplitudeSdFraction= */ 0.03f,
            /* maxAmplitudeSdFraction= */ 0.25f,
            /* maxRestedAmplitudeVariance= */ 0.0144f,
            /* minRecoveryFraction= */ 0.2,
            /* minGainFraction= */ 0.2f,
            /* burstRateHz= */ 25,
            /* burstEnergyFraction= */ 0.8,
            /* burstRecoveryFraction= */ 0.8f,
            /* burstAmplitudeVariance= */ 0.015f,
            IsiBins.DEFAULT,
            TrendParameters.DEFAULT);

    public PriorParameters {
        requirePositive("pseudoSpikeCount", pseudoSpikeCount);
        requirePositive("refractoryPseudoSpikeCount", refractoryPseudoSpikeCount);
        requirePositive("variancePseudoSpikeCount", variancePseudoSpikeCount);
        requirePositive("initialAmplitudeVariance", initialAmplitudeVariance);
        requirePositive("minAmplitudeSdFraction", minAmplitudeSdFraction);
        requirePositive("maxAmplitudeSdFraction", maxAmplitudeSdFraction);
        requirePositive("maxRestedAmplitudeVariance", maxRestedAmplitudeVariance);
        requireFraction("minRecoveryFraction", minRecoveryFraction);
        requireFraction("minGainFraction", minGainFraction);
        requirePositive("burstRateHz", burstRateHz);
        requireFraction("burstEnergyFraction", burstEnergyFraction);
        requireFraction("burstRecoveryFraction", burstRecoveryFraction);
        requireNonNegative("burstAmplitudeVariance", burstAmplitudeVariance);
        requireNonNull(isiBins, "isiBins");
        requireNonNull(trend, "trend");
        requireLess("minAmplitudeSdFraction", minAmplitudeSdFraction, "maxAmplitudeSdFraction", maxAmplitudeSdFraction);
    }

    /**
     * The upper edges of the ISI bins after {@link RefractoryParameters#priorEndMs}. One more bin holds all longer
     * intervals.
     *
     * @param firstEdgeMs end of the first bin after the refractory period
     * @param secondEdgeMs end of the second bin
     * @param thirdEdgeMs end of the third bin
     * @param fourthEdgeMs end of the fourth bin
     * @param fifthEdgeMs end of the fifth bin: the longest ISI that affects the prior
     */
    public record IsiBins(
            double firstEdgeMs, double secondEdgeMs, double thirdEdgeMs, double fourthEdgeMs, double fifthEdgeMs)
            implements Serializable {
        public static final IsiBins DEFAULT = new IsiBins(
                /* firstEdgeMs= */ 4,
                /* secondEdgeMs= */ 6,
                /* thirdEdgeMs= */ 9,
                /* fourthEdgeMs= */ 14,
                /* fifthEdgeMs= */ 22);

        public IsiBins {
            requirePositive("firstEdgeMs", firstEdgeMs);
            requirePositive("secondEdgeMs", secondEdgeMs);
            requirePositive("thirdEdgeMs", thirdEdgeMs);
            requirePositive("fourthEdgeMs", fourthEdgeMs);
            requirePositive("fifthEdgeMs", fifthEdgeMs);
            requireLess("firstEdgeMs", firstEdgeMs, "secondEdgeMs", secondEdgeMs);
            requireLess("secondEdgeMs", secondEdgeMs, "thirdEdgeMs", thirdEdgeMs);
            requireLess("thirdEdgeMs", thirdEdgeMs, "fourthEdgeMs", fourthEdgeMs);
            requireLess("fourthEdgeMs", fourthEdgeMs, "fifthEdgeMs", fifthEdgeMs);
        }
    }
}
