package org.spikesort.sorter.waveforms;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.Runner;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.linear.BandPass;
import org.spikesort.filters.linear.SampleSource;
import org.spikesort.io.Unit;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.spikes.SpikeTrain;

/**
 * The mean band-passed waveform of a spike train on the channels around its peak, in ADC counts.
 *
 * @param channels channel indices within the group
 * @param values indexed by channel, then by sample
 * @param centre the sample index of the extremum in {@code values}
 * @param lag the offset from the train's spike times to the extremum, in samples
 * @param wideBand the mean over the channels before the band-pass, on the samples of {@code values} and relative to the
 *     preceding baseline; empty if it is unknown
 */
@SuppressWarnings("ArrayRecordComponent")
public record MeanWaveform(int[] channels, float[][] values, int centre, int lag, float[] wideBand) {
    /**
     * Computes the waveform of each train around its entry in {@code centreChannels}. Filters once, after averaging.
     */
    public static List<MeanWaveform> computeWaveforms(
            ChannelGroup group,
            List<SpikeTrain> trains,
            int[] centreChannels,
            MeanWaveformParameters parameters,
            Runner runner) {
        int[][] channels = new int[centreChannels.length][];
        Arrays.setAll(channels, i -> selectChannels(group, centreChannels[i], parameters));
        int radius = group.toSampleCount(parameters.averagingRadiusMs());
        float[][] means = new SpikeTriggeredAverager(
                        group, trains, channels, radius, parameters.maxAveragedSpikeCount())
                .computeMeans(runner);
        BandPass band = group.createBandPass(1);
        List<MeanWaveform> waveforms = new ArrayList<>();
        for (int i = 0; i < means.length; i++) {
            Signal mean = Signal.zeros(channels[i].length, 2 * radius, 0);
            band.apply(new ArraySource(channels[i].length, means[i]), mean);
            waveforms.add(alignToExtremum(group, channels[i], mean, means[i], parameters));
        }
        return waveforms;
    }

    /** Returns the channels of a waveform around {@code centreChannel}, in ascending order. */
    public static int[] selectChannels(ChannelGroup group, int centreChannel, MeanWaveformParameters parameters) {
        int[] channels = Arrays.copyOf(
                group.nearest()[centreChannel], Math.min(parameters.maxChannelCount(), group.getChannelCount()));
        Arrays.sort(channels);
        return channels;
    }

    private static MeanWaveform alignToExtremum(
            ChannelGroup group, int[] channels, Signal mean, float[] rawFrames, MeanWaveformParameters parameters) {
        int middle = mean.length() / 2;
        int maxLag = group.toSampleCount(parameters.maxLagMs());
        int lag = 0;
        float extremum = 0;
        for (int c = 0; c < channels.length; c++) {
            for (int t = -maxLag; t <= maxLag; t++) {
                float magnitude = Math.abs(mean.values()[mean.indexOf(c, middle + t)]);
                if (magnitude > extremum) {
                    extremum = magnitude;
                    lag = t;
                }
            }
        }
        int before = group.toSampleCount(parameters.beforeMs());
        float[][] values = new float[channels.length][];
        for (int c = 0; c < channels.length; c++) {
            int offset = mean.indexOf(c, middle + lag);
            values[c] = Arrays.copyOfRange(
                    mean.values(), offset - before, offset + group.toSampleCount(parameters.afterMs()));
        }
        float[] wideBand = computeWideBand(rawFrames, channels.length, middle + lag - before, values[0].length, before);
        return new MeanWaveform(channels, values, before, lag, wideBand);
    }

    /**
     * Returns the mean over channels of {@code length} interleaved {@code frames} from {@code start}, minus the mean of
     * the {@code baselineLength} preceding frames.
     */
    private static float[] computeWideBand(
            float[] frames, int channelCount, int start, int length, int baselineLength) {
        double baseline = computeMean(frames, Math.max(0, start - baselineLength) * channelCount, start * channelCount);
        float[] wideBand = new float[length];
        for (int t = 0; t < length; t++) {
            wideBand[t] = (float)
                    (computeMean(frames, (start + t) * channelCount, (start + t + 1) * channelCount) - baseline);
        }
        return wideBand;
    }

    private static double computeMean(float[] values, int from, int to) {
        double sum = 0;
        for (int i = from; i < to; i++) {
            sum += values[i];
        }
        return sum / Math.max(1, to - from);
    }

    /** Returns the weighted mean with {@code other}, which has the same channels and {@code fraction} of the spikes. */
    public MeanWaveform averageWith(MeanWaveform other, float fraction) {
        float[][] averaged = new float[values.length][values[0].length];
        for (int c = 0; c < averaged.length; c++) {
            for (int t = 0; t < averaged[c].length; t++) {
                averaged[c][t] = (1 - fraction) * values[c][t] + fraction * other.values[c][t];
            }
        }
        float[] averagedWideBand = new float[wideBand.length];
        for (int t = 0; t < averagedWideBand.length; t++) {
            averagedWideBand[t] = (1 - fraction) * wideBand[t] + fraction * other.wideBand[t];
        }
        return new MeanWaveform(channels, averaged, centre, 0, averagedWideBand);
    }

    /** Returns the index in {@link #channels} of the channel with the extremum. */
    public int findPeakIndex() {
        int peak = 0;
        for (int c = 0; c < values.length; c++) {
            peak = Math.abs(values[c][centre]) > Math.abs(values[peak][centre]) ? c : peak;
        }
        return peak;
    }

    /** Returns the absolute value of the extremum. */
    public float computePeakAmplitude() {
        return Math.abs(values[findPeakIndex()][centre]);
    }

    /** Creates the unit with this waveform, and converts its channel indices to columns of the recording. */
    public Unit createUnit(
            ChannelGroup group,
            int peakChannel,
            int id,
            String label,
            String labelReason,
            int spikeCount,
            Map<String, Double> metrics) {
        int[] columns =
                Arrays.stream(channels).map(channel -> group.columns()[channel]).toArray();
        return new Unit(
                id, label, group.id(), group.columns()[peakChannel], spikeCount, metrics, columns, values, labelReason);
    }

    private record ArraySource(int getChannelCount, float[] frames) implements SampleSource {
        @Override
        public long getSampleCount() {
            return frames.length / getChannelCount;
        }

        @Override
        public void read(long start, int count, float[] out) {
            System.arraycopy(frames, (int) start * getChannelCount, out, 0, count * getChannelCount);
        }
    }
}
