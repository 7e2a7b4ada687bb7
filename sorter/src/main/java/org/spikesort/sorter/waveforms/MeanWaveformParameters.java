package org.spikesort.sorter.waveforms;

import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of mean waveforms and spike snippets.
 *
 * @param beforeMs extent of a waveform before its extremum
 * @param afterMs extent of a waveform after its extremum
 * @param maxChannelCount maximum number of channels in a waveform
 * @param averagingRadiusMs time on either side of a spike that is averaged; it includes the settling time of the
 *     filter
 * @param maxLagMs maximum offset between the spike times and the extremum
 * @param maxAveragedSpikeCount maximum number of spikes per train that are averaged, evenly spaced
 * @param componentSpikeCount maximum number of spikes from which the principal components of snippets are computed
 * @param componentIterationCount number of power iterations for those components
 */
public record MeanWaveformParameters(
        double beforeMs,
        double afterMs,
        int maxChannelCount,
        double averagingRadiusMs,
        double maxLagMs,
        int maxAveragedSpikeCount,
        int componentSpikeCount,
        int componentIterationCount)
        implements Serializable {
    public static final MeanWaveformParameters DEFAULT = new MeanWaveformParameters(
            /* beforeMs= */ 1,
            /* afterMs= */ 2,
            /* maxChannelCount= */ 16,
            /* averagingRadiusMs= */ 5,
            /* maxLagMs= */ 0.6,
            /* maxAveragedSpikeCount= */ 2000,
            /* componentSpikeCount= */ 1000,
            /* componentIterationCount= */ 40);

    public MeanWaveformParameters {
        requirePositive("beforeMs", beforeMs);
        requirePositive("afterMs", afterMs);
        requirePositive("maxChannelCount", maxChannelCount);
        requirePositive("averagingRadiusMs", averagingRadiusMs);
        requireNonNegative("maxLagMs", maxLagMs);
        requirePositive("maxAveragedSpikeCount", maxAveragedSpikeCount);
        requirePositive("componentSpikeCount", componentSpikeCount);
        requirePositive("componentIterationCount", componentIterationCount);
        requireLess("afterMs", afterMs, "averagingRadiusMs", averagingRadiusMs);
        requireLess("beforeMs", beforeMs, "averagingRadiusMs", averagingRadiusMs);
    }
}
