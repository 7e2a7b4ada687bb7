package org.spikesort.report;

import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.io.Probe;
import org.spikesort.io.Sorting;
import org.spikesort.io.Spikes;
import org.spikesort.io.Timeline;
import org.spikesort.io.Unit;
import org.spikesort.sorter.preprocessing.ChannelGroup;

/**
 * The depths of a sample of spikes, for the drift map. They are measured on the raw samples, so the map is an
 * independent check of the motion correction.
 */
final class DriftMapData {
    private static final double MIN_EXTENT_UM = 80;
    /** Spikes are read consecutively from this many time bins, which bounds the seeks in a file. */
    private static final int TIME_BINS = 200;

    /** The approximate number of units over all groups, by descending SNR. A time bin holds that many spikes. */
    private static final int MAX_UNITS = 70;

    private static final double MIN_SNR = 6;
    private static final int MAX_CHANNELS = 24;
    private static final double HALF_WIDTH_MS = 0.4;
    /**
     * A channel's weight is its amplitude above this fraction of the peak, so noise does not bias the centre of mass.
     */
    private static final float THRESHOLD_FRACTION = 0.4f;

    /**
     * Estimates the amplitude of a unit's spike on the channels nearest to its peak channel.
     *
     * @param weights filter coefficients for the samples around a spike, orthogonal to an offset and a linear trend
     */
    private record MatchedFilter(int[] columns, double[] yUm, float[] weights) {}

    private final ChannelGroup group;
    private final int halfWidth;
    private final Map<Integer, MatchedFilter> filtersByUnit = new HashMap<>();
    private final float[] frames;

    private DriftMapData(ChannelGroup group) {
        this.group = group;
        halfWidth = Math.max(1, group.toSampleCount(HALF_WIDTH_MS));
        frames = new float[(2 * halfWidth + 1) * MAX_CHANNELS];
    }

    /** Returns spike times, depths and amplitudes; empty unless the contacts span {@code MIN_EXTENT_UM} in depth. */
    static Map<String, Object> compute(Sorting sorting, ChannelGroup group, Timeline timeline) {
        DoubleSummaryStatistics y =
                group.contacts().stream().mapToDouble(Probe.Contact::yUm).summaryStatistics();
        if (!group.located() || y.getMax() - y.getMin() < MIN_EXTENT_UM) {
            return Map.of();
        }
        DriftMapData driftMap = new DriftMapData(group);
        sorting.units().stream()
                .filter(unit -> unit.group() == group.id() && unit.snr() >= MIN_SNR)
                .sorted(Comparator.comparingDouble(unit -> -unit.snr()))
                .limit(1
                        + (long) MAX_UNITS
                                * group.getChannelCount()
                                / sorting.probe().contacts().size())
                .forEach(unit -> driftMap.filtersByUnit.put(unit.id(), driftMap.createFilter(unit)));
        return driftMap.sampleSpikes(sorting, timeline);
    }

    private MatchedFilter createFilter(Unit unit) {
        int peak = 0;
        while (group.columns()[peak] != unit.peakChannel()) {
            peak++;
        }
        int[] nearestChannels = Arrays.copyOf(group.nearest()[peak], Math.min(MAX_CHANNELS, group.getChannelCount()));
        Arrays.sort(nearestChannels);
        int[] columns = new int[nearestChannels.length];
        double[] yUm = new double[nearestChannels.length];
        for (int n = 0; n < nearestChannels.length; n++) {
            columns[n] = group.columns()[nearestChannels[n]];
            yUm[n] = group.contacts().get(nearestChannels[n]).yUm();
        }
        return new MatchedFilter(columns, yUm, computeWeights(unit.waveform()[unit.row(unit.peakChannel())]));
    }

    private float[] computeWeights(float[] waveform) {
        int extremum = halfWidth;
        for (int t = halfWidth; t + halfWidth < waveform.length; t++) {
            extremum = Math.abs(waveform[t]) > Math.abs(waveform[extremum]) ? t : extremum;
        }
        // The zero-mean even part of the waveform is orthogonal to the offset and slope of the local field potential.
        float[] weights = new float[2 * halfWidth + 1];
        float mean = 0;
        for (int t = -halfWidth; t <= halfWidth; t++) {
            weights[halfWidth + t] = (waveform[extremum + t] + waveform[extremum - t]) / 2;
            mean += weights[halfWidth + t] / weights.length;
        }
        for (int t = 0; t < weights.length; t++) {
            weights[t] -= mean;
        }
        float scale = Math.abs(waveform[extremum]) / Kernels.BEST.dot(weights, 0, weights, 0, weights.length);
        for (int t = 0; t < weights.length; t++) {
            weights[t] *= scale;
        }
        return weights;
    }

    private Map<String, Object> sampleSpikes(Sorting sorting, Timeline timeline) {
        Spikes spikes = sorting.spikes();
        int spikesPerBin = filtersByUnit.size();
        float[][] measurements = new float[3][TIME_BINS * spikesPerBin];
        int count = 0;
        for (int bin = 0; bin < TIME_BINS; bin++) {
            long from = Math.max(halfWidth, group.getSampleCount() * bin / TIME_BINS);
            long to = Math.min(group.getSampleCount() - halfWidth, group.getSampleCount() * (bin + 1) / TIME_BINS);
            int end = Spikes.firstFrom(spikes.samples(), to);
            for (int i = Spikes.firstFrom(spikes.samples(), from), maxCount = count + spikesPerBin;
                    i < end && count < maxCount;
                    i++) {
                MatchedFilter filter = filtersByUnit.get(spikes.units()[i]);
                if (filter != null && measureSpike(filter, spikes.samples()[i], measurements, count)) {
                    measurements[0][count++] = (float) timeline.seconds(spikes.samples()[i]);
                }
            }
        }
        return Map.of(
                "times", QuantisedArray.of(Arrays.copyOf(measurements[0], count)),
                "depths", QuantisedArray.of(Arrays.copyOf(measurements[1], count)),
                "heights", QuantisedArray.of(Arrays.copyOf(measurements[2], count)));
    }

    /**
     * Stores a spike's centre of mass in {@code measurements[1][index]} and its amplitude in
     * {@code measurements[2][index]}. Returns whether the amplitude is positive.
     */
    private boolean measureSpike(MatchedFilter filter, long sample, float[][] measurements, int index) {
        int channelCount = filter.columns.length;
        group.recording().read(sample - halfWidth, filter.weights.length, filter.columns, frames, 0);
        float[] amplitudes = new float[channelCount];
        for (int t = 0; t < filter.weights.length; t++) {
            Kernels.BEST.addScaled(amplitudes, 0, channelCount, frames, t * channelCount, filter.weights[t]);
        }
        float peakAmplitude = 0;
        for (float amplitude : amplitudes) {
            peakAmplitude = Math.max(peakAmplitude, amplitude);
        }
        double mass = 0;
        double moment = 0;
        for (int c = 0; c < channelCount; c++) {
            double excess = Math.max(0, amplitudes[c] - THRESHOLD_FRACTION * peakAmplitude);
            mass += excess;
            moment += excess * filter.yUm[c];
        }
        measurements[1][index] = (float) (moment / mass);
        measurements[2][index] = peakAmplitude;
        return mass > 0;
    }
}
