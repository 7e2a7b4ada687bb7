package org.spikesort.sorter.quality;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.spikesort.io.Probe.Contact;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.waveforms.MeanWaveform;

/**
 * Detects mean waveforms whose amplitude does not decay over distance, as that of an electrical or optical artefact.
 * A neuron can be equidistant from the wires of a tetrode, so closely spaced or unlocated channels need more evidence.
 */
public record SpatialDecay(SpatialDecayParameters parameters) {
    /** Returns whether {@code waveform}, whose signal-to-noise ratio is {@code snr}, is too uniform for a neuron. */
    public boolean isAbsent(ChannelGroup group, MeanWaveform waveform, double snr) {
        int[] rows = IntStream.range(0, waveform.channels().length)
                .filter(row -> IntStream.of(group.muted()).noneMatch(channel -> channel == waveform.channels()[row]))
                .toArray();
        if (rows.length < parameters.minChannelCount()) {
            return false;
        }
        double variation = computeVariation(IntStream.of(rows)
                .mapToDouble(row -> waveform.values()[row][waveform.centre()])
                .toArray());
        return (variation < parameters.maxProbeVariation()
                        && computeSpanUm(group, waveform, rows) > parameters.minProbeSpanUm())
                || (variation < parameters.maxShapeVariation() && !hasSpikeShape(group, waveform))
                || (variation < parameters.maxUniformVariation()
                        && rows.length >= parameters.minUniformChannelCount()
                        && snr > parameters.minUniformSnr());
    }

    /** Returns the coefficient of variation of the signed {@code amplitudes}; NaN if all are zero. */
    private static double computeVariation(double[] amplitudes) {
        double mean = Arrays.stream(amplitudes).sum() / amplitudes.length;
        double sumOfSquares = Arrays.stream(amplitudes)
                .map(value -> (value - mean) * (value - mean))
                .sum();
        return Math.sqrt(sumOfSquares / amplitudes.length) / Math.abs(mean);
    }

    /** Returns the largest distance between the channels in {@code rows}; 0 without positions. */
    private static double computeSpanUm(ChannelGroup group, MeanWaveform waveform, int[] rows) {
        double spanUm = 0;
        for (int row : rows) {
            Contact first = group.contacts().get(waveform.channels()[row]);
            for (int otherRow : rows) {
                Contact second = group.contacts().get(waveform.channels()[otherRow]);
                spanUm = Math.max(spanUm, Math.hypot(first.xUm() - second.xUm(), first.yUm() - second.yUm()));
            }
        }
        return spanUm;
    }

    /**
     * Returns whether {@code waveform} is a narrow trough followed by a positive phase. The band-pass gives any
     * transient that shape, so both are measured on the wide-band mean.
     */
    private boolean hasSpikeShape(ChannelGroup group, MeanWaveform waveform) {
        if (waveform.values()[waveform.findPeakIndex()][waveform.centre()] > 0) {
            return false;
        }
        float[] values = waveform.wideBand();
        if (values.length == 0) {
            return true;
        }
        int radius = group.toSampleCount(parameters.troughRadiusMs());
        int trough = waveform.centre();
        for (int t = Math.max(0, waveform.centre() - radius);
                t <= Math.min(values.length - 1, waveform.centre() + radius);
                t++) {
            trough = values[t] < values[trough] ? t : trough;
        }
        float depth = -values[trough];
        int start = trough;
        while (start > 0 && values[start - 1] < -depth / 2) {
            start--;
        }
        int end = trough + 1;
        while (end < values.length && values[end] < -depth / 2) {
            end++;
        }
        float rebound = 0;
        for (int t = end; t < values.length; t++) {
            rebound = Math.max(rebound, values[t]);
        }
        return depth > 0
                && end - start <= group.toSampleCount(parameters.maxHalfWidthMs())
                && rebound >= parameters.minReboundFraction() * depth;
    }
}
