package org.spikesort.models.sequence.parameters;

import static java.util.Objects.requireNonNull;
import static org.spikesort.compute.check.ParameterChecks.requireAboveOne;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The tests of whether two spike trains come from one unit. {@link RefractoryParameters} holds their refractory window.
 *
 * @param baselineStartMs start of the lag range that gives the expected coincidences of independent trains
 * @param baselineEndMs end of that lag range
 * @param contaminationFraction fraction of the expected coincidences that sorting errors leave in one unit's train
 * @param spuriousPairCount coincidences that artefacts add to any pair of trains
 * @param holdoffFraction after a coincidence, others are ignored for this fraction of the expected interval between
 *     coincidences, up to the episode window
 * @param burstStartMs start of the lag range in which a smaller spike follows a larger one in a burst
 * @param burstEndMs end of that lag range
 * @param burstExcessFraction minimum excess of following over preceding pairs, as a fraction of the smaller template's
 *     spikes
 * @param maxBurstNats upper limit of the evidence from bursts
 * @param successionWindowMs maximum lag of the pairs that show whether two trains are active in the same period
 * @param successionMinSpikeCount spikes that each train needs for that test
 * @param successionPairFraction one train succeeds the other if their pairs per spike are below this fraction of those
 *     within each train
 * @param successionNats evidence from a succession
 * @param episode the test for a train that is confined to a brief episode
 * @param successionRunSpikeCount net number of spikes of the other train after which activity has switched to it
 * @param maxSwitchCount except on a probe, more switches than this are evidence for two units
 * @param maxPauseFactor a switch is continuous if its run of spikes lasts at most this multiple of the median run
 * @param successionMinPairCount pairs within {@code successionWindowMs} that each train needs for the test of
 *     succession
 * @param fixedLagWidthMs width of the lag window that tests for a fixed lag
 * @param fixedLagFraction pairs are no bursts if one such window holds more than this fraction of them
 */
public record CorrelogramParameters(
        double baselineStartMs,
        double baselineEndMs,
        double contaminationFraction,
        double spuriousPairCount,
        double holdoffFraction,
        double burstStartMs,
        double burstEndMs,
        double burstExcessFraction,
        double maxBurstNats,
        double successionWindowMs,
        int successionMinSpikeCount,
        double successionPairFraction,
        double successionNats,
        Episode episode,
        int successionRunSpikeCount,
        int maxSwitchCount,
        double maxPauseFactor,
        double successionMinPairCount,
        double fixedLagWidthMs,
        double fixedLagFraction)
        implements Serializable {
    public static final CorrelogramParameters DEFAULT = new CorrelogramParameters(
            /* baselineStartMs= */ 10,
            /* baselineEndMs= */ 60,
            /* contaminationFraction= */ 0.12,
            /* spuriousPairCount= */ 0.5,
            /* holdoffFraction= */ 0.15,
            /* burstStartMs= */ 2.5,
            /* burstEndMs= */ 15,
            /* burstExcessFraction= */ 0.35,
            /* maxBurstNats= */ 16,
            /* successionWindowMs= */ 3000,
            /* successionMinSpikeCount= */ 15,
            /* successionPairFraction= */ 0.3,
            /* successionNats= */ 6,
            Episode.DEFAULT,
            /* successionRunSpikeCount= */ 8,
            /* maxSwitchCount= */ 4,
            /* maxPauseFactor= */ 5,
            /* successionMinPairCount= */ 30,
            /* fixedLagWidthMs= */ 0.3,
            /* fixedLagFraction= */ 0.4);

    public CorrelogramParameters {
        requirePositive("baselineStartMs", baselineStartMs);
        requirePositive("baselineEndMs", baselineEndMs);
        requireFraction("contaminationFraction", contaminationFraction);
        requirePositive("spuriousPairCount", spuriousPairCount);
        requireFraction("holdoffFraction", holdoffFraction);
        requirePositive("burstStartMs", burstStartMs);
        requirePositive("burstEndMs", burstEndMs);
        requireFraction("burstExcessFraction", burstExcessFraction);
        requireNonNegative("maxBurstNats", maxBurstNats);
        requirePositive("successionWindowMs", successionWindowMs);
        requirePositive("successionMinSpikeCount", successionMinSpikeCount);
        requireFraction("successionPairFraction", successionPairFraction);
        requireNonNegative("successionNats", successionNats);
        requireNonNull(episode, "episode");
        requireLess("baselineStartMs", baselineStartMs, "baselineEndMs", baselineEndMs);
        requireLess("burstStartMs", burstStartMs, "burstEndMs", burstEndMs);
        requireAboveOne("successionRunSpikeCount", successionRunSpikeCount);
        requireNonNegative("maxSwitchCount", maxSwitchCount);
        requirePositive("maxPauseFactor", maxPauseFactor);
        requireNonNegative("successionMinPairCount", successionMinPairCount);
        requirePositive("fixedLagWidthMs", fixedLagWidthMs);
        requireFraction("fixedLagFraction", fixedLagFraction);
    }

    /**
     * The test for a train that is confined to a brief episode, as the events of an artefact are.
     *
     * @param windowMs maximum lag of two spikes of one episode
     * @param pairFraction a train is an episode if over this fraction of its spike pairs lie within {@code windowMs}
     * @param probePairFraction the same on a probe, where a short-lived template is more often a drifting unit
     * @param minWindowCount the test needs an observed duration of over this many windows
     */
    public record Episode(double windowMs, double pairFraction, double probePairFraction, int minWindowCount)
            implements Serializable {
        public static final Episode DEFAULT = new Episode(
                /* windowMs= */ 1000, /* pairFraction= */ 0.15, /* probePairFraction= */ 0.6, /* minWindowCount= */ 50);

        public Episode {
            requirePositive("windowMs", windowMs);
            requireFraction("pairFraction", pairFraction);
            requireFraction("probePairFraction", probePairFraction);
            requirePositive("minWindowCount", minWindowCount);
        }
    }
}
