package org.spikesort.sorter.quality;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;
import java.util.List;
import org.spikesort.sorter.parameters.ParameterValues;

/**
 * Parameters of the quality metrics and of the unit labels.
 *
 * @param minGoodSpikeCount minimum number of spikes of a good unit
 * @param maxErrorFraction maximum sum of the model's estimates of false and missed spikes for a good unit; the true
 *     sum is about twice the estimate
 * @param maxAmplitudeDriftFraction maximum {@code amplitude_drift} of a good unit
 * @param allowedViolationCount number of ISI violations that a good unit may have at any rate
 * @param allowedViolationFraction further ISI violations that it may have, as a fraction of those of a Poisson train;
 *     10% contamination gives 0.2, and two merged neurons of equal rate 0.5
 * @param minIsolationRateFraction the {@code isolation} of a template ignores templates that have at most this
 *     fraction of its spike count
 * @param mainsFrequenciesHz mains frequencies to which ISIs may be locked
 * @param mainsToleranceMs maximum difference between a locked ISI and a multiple of the half period
 * @param periodicIsiFraction a train is periodic if more than this fraction of its ISIs, plus {@code
 *     periodicIsiMarginCount}, are constant or locked to the mains
 * @param periodicIsiMarginCount margin that keeps short trains from being periodic by chance
 * @param presenceBinSeconds bin width of {@code presence_ratio}
 * @param cutoffBinCount number of bins of the histogram for {@code amplitude_cutoff}
 * @param cutoffMinSpikesPerBin minimum mean count per bin for that metric to be defined
 * @param cutoffSmoothingSdBins standard deviation of the Gaussian kernel that smooths that histogram
 * @param driftMinSpikesPerSegment minimum number of spikes in a segment of {@code amplitude_drift}
 * @param driftMaxSegmentCount maximum number of those segments
 * @param minSnr {@code snr} below which a unit is noise
 * @param spatialDecay the test for waveforms that are equal on all channels
 * @param duplicates the test for spikes that are counted in two units
 * @param probeNotes the notes on the layout of a channel group
 */
public record QualityParameters(
        int minGoodSpikeCount,
        double maxErrorFraction,
        double maxAmplitudeDriftFraction,
        int allowedViolationCount,
        double allowedViolationFraction,
        double minIsolationRateFraction,
        List<Double> mainsFrequenciesHz,
        double mainsToleranceMs,
        double periodicIsiFraction,
        int periodicIsiMarginCount,
        double presenceBinSeconds,
        int cutoffBinCount,
        int cutoffMinSpikesPerBin,
        int cutoffSmoothingSdBins,
        int driftMinSpikesPerSegment,
        int driftMaxSegmentCount,
        double minSnr,
        SpatialDecayParameters spatialDecay,
        DuplicateParameters duplicates,
        ProbeNoteParameters probeNotes)
        implements Serializable {
    public static final QualityParameters DEFAULT = new QualityParameters(
            /* minGoodSpikeCount= */ 30,
            /* maxErrorFraction= */ 0.05,
            /* maxAmplitudeDriftFraction= */ 0.4,
            /* allowedViolationCount= */ 2,
            /* allowedViolationFraction= */ 0.2,
            /* minIsolationRateFraction= */ 0.1,
            /* mainsFrequenciesHz= */ List.of(50.0, 60.0),
            /* mainsToleranceMs= */ 0.2,
            /* periodicIsiFraction= */ 0.5,
            /* periodicIsiMarginCount= */ 3,
            /* presenceBinSeconds= */ 60,
            /* cutoffBinCount= */ 100,
            /* cutoffMinSpikesPerBin= */ 5,
            /* cutoffSmoothingSdBins= */ 3,
            /* driftMinSpikesPerSegment= */ 50,
            /* driftMaxSegmentCount= */ 10,
            /* minSnr= */ 1,
            SpatialDecayParameters.DEFAULT,
            DuplicateParameters.DEFAULT,
            ProbeNoteParameters.DEFAULT);

    public QualityParameters {
        requirePositive("minGoodSpikeCount", minGoodSpikeCount);
        requireFraction("maxErrorFraction", maxErrorFraction);
        requirePositive("maxAmplitudeDriftFraction", maxAmplitudeDriftFraction);
        requireNonNegative("allowedViolationCount", allowedViolationCount);
        requireFraction("allowedViolationFraction", allowedViolationFraction);
        requireFraction("minIsolationRateFraction", minIsolationRateFraction);
        mainsFrequenciesHz = ParameterValues.copyPositiveValues("mainsFrequenciesHz", mainsFrequenciesHz);
        requirePositive("mainsToleranceMs", mainsToleranceMs);
        requireFraction("periodicIsiFraction", periodicIsiFraction);
        requireNonNegative("periodicIsiMarginCount", periodicIsiMarginCount);
        requirePositive("presenceBinSeconds", presenceBinSeconds);
        requirePositive("cutoffBinCount", cutoffBinCount);
        requirePositive("cutoffMinSpikesPerBin", cutoffMinSpikesPerBin);
        requirePositive("cutoffSmoothingSdBins", cutoffSmoothingSdBins);
        requirePositive("driftMinSpikesPerSegment", driftMinSpikesPerSegment);
        requirePositive("driftMaxSegmentCount", driftMaxSegmentCount);
        requireNonNegative("minSnr", minSnr);
    }
}
