package org.spikesort.sorter.curation;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.spikesort.io.phy.PhyDirectory;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.waveforms.MeanWaveform;
import org.spikesort.sorter.waveforms.MeanWaveformParameters;

/** Derives cluster properties from the templates of a phy directory, without reading the recording. */
final class PhyTemplates {
    private final PhyDirectory phy;
    private final MeanWaveformParameters parameters;
    private final int[] channels;
    private final Map<Integer, Float> peakAmplitudes = new HashMap<>();

    PhyTemplates(PhyDirectory phy, MeanWaveformParameters parameters) {
        this.parameters = parameters;
        this.phy = phy;
        channels = phy.getRecording().probe().channels();
    }

    /**
     * Returns the factor that makes the amplitudes of different templates comparable; 1 for Kilosort, whose already
     * are.
     */
    float getPeakAmplitude(int template) {
        return !phy.isWrittenBySpikesort()
                ? 1
                : peakAmplitudes.computeIfAbsent(template, key -> {
                    float[][] values = phy.getTemplate(key);
                    return Math.max(Float.MIN_NORMAL, computeMaxMagnitude(values[findLargestChannel(values)]));
                });
    }

    /** Returns the recording's channel on which the weighted sum of templates is largest. */
    int findPeakChannel(Map<Integer, Double> weights) {
        return findLargestChannel(sumTemplates(weights));
    }

    /**
     * Returns the weighted sum of templates around {@code centreChannel}. Another sorter's templates are whitened and
     * have an unknown scale, so their waveform has length 0.
     */
    MeanWaveform computeWaveform(Map<Integer, Double> weights, ChannelGroup group, int centreChannel) {
        int[] waveformChannels = MeanWaveform.selectChannels(group, centreChannel, parameters);
        int before = group.toSampleCount(parameters.beforeMs());
        int length = phy.isWrittenBySpikesort() ? before + group.toSampleCount(parameters.afterMs()) : 0;
        float[][] sum = sumTemplates(weights);
        float[][] values = new float[waveformChannels.length][];
        for (int c = 0; c < values.length; c++) {
            float[] padded = sum[group.columns()[waveformChannels[c]]];
            int from = Math.max(0, padded.length - length);
            values[c] = Arrays.copyOfRange(padded, from, from + length);
        }
        return new MeanWaveform(waveformChannels, values, before, 0, new float[0]);
    }

    /** Returns the weighted sum of templates, indexed by the recording's channel. */
    private float[][] sumTemplates(Map<Integer, Double> weights) {
        float[][] sum = new float[phy.getRecording().channels()][0];
        weights.forEach((template, weight) -> {
            float[][] values = phy.getTemplate(template);
            for (int c = 0; c < sum.length; c++) {
                sum[c] = Arrays.copyOf(sum[c], values[c].length);
                for (int t = 0; t < values[c].length; t++) {
                    sum[c][t] += (float) (weight * values[c][t]);
                }
            }
        });
        return sum;
    }

    private int findLargestChannel(float[][] values) {
        int largest = channels[0];
        float maxAmplitude = 0;
        for (int channel : channels) {
            float magnitude = computeMaxMagnitude(values[channel]);
            largest = magnitude > maxAmplitude ? channel : largest;
            maxAmplitude = Math.max(maxAmplitude, magnitude);
        }
        return largest;
    }

    private static float computeMaxMagnitude(float[] values) {
        float magnitude = 0;
        for (float value : values) {
            magnitude = Math.max(magnitude, Math.abs(value));
        }
        return magnitude;
    }
}
