package org.spikesort.sorter.quality;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;
import org.spikesort.io.UnitColumn;
import org.spikesort.models.sequence.parameters.RefractoryParameters;

/** Computes the quality metrics and the label of a unit. To add a metric, add an entry to {@code METRICS}. */
public record QualityMetrics(QualityParameters parameters, RefractoryParameters refractory) {
    private record Metric(
            String name, String description, int decimals, ToDoubleBiFunction<QualityMetrics, QualityInput> function) {}

    private static final List<Metric> METRICS = List.of(
            new Metric(
                    "rate_hz",
                    "Mean firing rate in the sorted time.",
                    4,
                    (_, unit) -> unit.samples().length / unit.computeSortedSeconds()),
            new Metric(
                    "snr",
                    "Extremum of the mean waveform divided by the noise standard deviation on the peak channel.",
                    2,
                    (_, unit) -> unit.fit().snr()),
            new Metric(
                    "refractory_violations",
                    "Fraction of interspike intervals below 1.5 ms, counted without the refractory prior.",
                    5,
                    (metrics, unit) -> IsiViolations.computeFraction(unit, metrics.refractory.reportedViolationMs())),
            new Metric(
                    "isi_violations_ratio",
                    "Fraction of spikes from other neurons that those intervals imply, to first order.",
                    4,
                    (metrics, unit) -> IsiViolations.computeRatio(unit, metrics.refractory.reportedViolationMs())),
            new Metric(
                    "presence_ratio",
                    "Fraction of the sorted minutes in which the unit fires.",
                    3,
                    (metrics, unit) -> PresenceRatio.computeRatio(unit, metrics.parameters.presenceBinSeconds())),
            new Metric(
                    "amplitude_cutoff",
                    "Fraction of spikes missing from the lower tail of the amplitude histogram.",
                    5,
                    (metrics, unit) -> AmplitudeMetrics.computeCutoff(unit, metrics.parameters)),
            new Metric(
                    "isolation",
                    "Distance from the waveform to that of the nearest other unit, or to zero, in noise standard deviations.",
                    2,
                    (_, unit) -> unit.fit().isolationSd()),
            new Metric(
                    "drift_um",
                    "Range of the motion that was corrected at the unit's depth.",
                    1,
                    (_, unit) -> unit.fit().driftUm()),
            new Metric(
                    "amplitude_drift",
                    "Range of the median amplitude over time, as a fraction of its median.",
                    3,
                    (metrics, unit) -> AmplitudeMetrics.computeDrift(unit, metrics.parameters)),
            new Metric(
                    "false_spikes",
                    "Fraction of the unit's spikes that the model expects to be false.",
                    4,
                    (_, unit) -> 1 - unit.fit().meanProbability()),
            new Metric(
                    "missed_spikes",
                    "Fraction of the neuron's spikes that the model expects to be missed.",
                    4,
                    (_, unit) -> computeMissedFraction(unit)));

    /** The columns of a unit table that follow the unit id and the label. */
    public static final List<UnitColumn> COLUMNS = createColumns();

    private static List<UnitColumn> createColumns() {
        List<UnitColumn> columns = new ArrayList<>(UnitColumn.BASIC);
        for (Metric metric : METRICS) {
            columns.add(UnitColumn.measure(metric.name(), metric.description(), metric.decimals()));
        }
        return List.copyOf(columns);
    }

    /** Returns each metric by name; NaN if it is undefined for {@code unit}. */
    public Map<String, Double> computeMetrics(QualityInput unit) {
        Map<String, Double> values = new LinkedHashMap<>();
        for (Metric metric : METRICS) {
            double value = metric.function().applyAsDouble(this, unit);
            values.put(metric.name(), Double.isFinite(value) ? value : Double.NaN);
        }
        return Collections.unmodifiableMap(values);
    }

    /**
     * Returns the first check that {@code unit} fails. An undefined metric fails none.
     *
     * @param lacksSpatialDecay the result of {@link SpatialDecay#isAbsent} for its waveform
     * @param hasDuplicateSpikes whether it shares spikes with a unit of larger norm
     */
    public LabelReason findLabelReason(QualityInput unit, boolean lacksSpatialDecay, boolean hasDuplicateSpikes) {
        if (isPeriodic(unit.samples(), unit.rateHz())) {
            return LabelReason.PERIODIC;
        }
        if (unit.fit().snr() < parameters.minSnr()) {
            return LabelReason.LOW_SNR;
        }
        if (lacksSpatialDecay) {
            return LabelReason.NO_SPATIAL_DECAY;
        }
        if (unit.samples().length < parameters.minGoodSpikeCount()) {
            return LabelReason.FEW_SPIKES;
        }
        IsiViolations violations = IsiViolations.countViolations(
                unit.samplesWithoutRefractoryPrior(), unit.computeSortedSeconds(), unit.rateHz(), refractory);
        if (violations.count()
                > parameters.allowedViolationCount()
                        + parameters.allowedViolationFraction() * violations.poissonCount()) {
            return LabelReason.ISI_VIOLATIONS;
        }
        double falseFraction = 1 - unit.fit().meanProbability();
        double missedFraction = computeMissedFraction(unit);
        if (falseFraction + (Double.isNaN(missedFraction) ? falseFraction : missedFraction)
                > parameters.maxErrorFraction()) {
            return LabelReason.FALSE_AND_MISSED_SPIKES;
        }
        if (AmplitudeMetrics.computeDrift(unit, parameters) > parameters.maxAmplitudeDriftFraction()) {
            return LabelReason.AMPLITUDE_DRIFT;
        }
        return hasDuplicateSpikes ? LabelReason.DUPLICATE_SPIKES : LabelReason.NONE;
    }

    /**
     * Returns whether most intervals equal the preceding one to within a sample, as those of a stimulator do, or are
     * multiples of half a mains period.
     */
    public boolean isPeriodic(long[] samples, double rateHz) {
        int maxCount = 0;
        for (int i = 2; i < samples.length; i++) {
            maxCount += Math.abs(samples[i] - 2 * samples[i - 1] + samples[i - 2]) <= 1 ? 1 : 0;
        }
        double tolerance = Math.max(1, parameters.mainsToleranceMs() * rateHz / 1000);
        for (double mainsHz : parameters.mainsFrequenciesHz()) {
            int lockedCount = 0;
            for (int i = 2; i < samples.length; i++) {
                double halfPeriods = (double) (samples[i] - samples[i - 1]) / (rateHz / mainsHz / 2);
                lockedCount +=
                        Math.abs(halfPeriods - Math.rint(halfPeriods)) * rateHz / mainsHz / 2 <= tolerance ? 1 : 0;
            }
            maxCount = Math.max(maxCount, lockedCount);
        }
        return maxCount > parameters.periodicIsiMarginCount() + parameters.periodicIsiFraction() * samples.length;
    }

    private static double computeMissedFraction(QualityInput unit) {
        double missedCount = unit.fit().expectedMissedCount();
        return missedCount / (missedCount + unit.samples().length * unit.fit().meanProbability());
    }
}
