package org.spikesort.compute.signal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;

/** Detects local extrema above a threshold, with non-maximum suppression across time and channels. */
public final class PeakDetector {
    private static final Comparator<Peak> BY_TIME = (a, b) -> Integer.compare(a.time(), b.time());

    /** Extrema on one channel that are at most this many samples apart are lobes of one event. */
    private static final int LOBE_RADIUS_SAMPLES = 5;

    private List<Peak> peaks = new ArrayList<>();

    /**
     * A local extremum.
     *
     * @param offset the sub-sample delay of the interpolated extremum after {@code time}, from -0.5 to 0.5
     */
    public record Peak(int time, float offset, int channel, float value) {}

    /**
     * Adds the extrema of each channel whose magnitude exceeds {@code threshold}, except within {@code margin} of the
     * ends.
     */
    public PeakDetector scan(Signal signal, int margin, float threshold) {
        for (int c = 0; c < signal.channelCount(); c++) {
            scan(signal.values(), signal.indexOf(c, margin), signal.length() - 2 * margin, threshold, true, margin, c);
        }
        return this;
    }

    /**
     * Adds the extrema among {@code count} values from index {@code from}, which corresponds to the sample {@code
     * time}.
     */
    public void scan(float[] values, int from, int count, float threshold, boolean bothSigns, int time, int channel) {
        int end = from + count;
        for (int i = from; (i = Kernels.BEST.findFirstAbove(values, i, end, threshold)) < end; i++) {
            float before = values[i] - values[i - 1];
            float after = values[i] - values[i + 1];
            if (values[i] > 0 ? before > 0 && after >= 0 : bothSigns && before < 0 && after <= 0) {
                add(new Peak(time + i - from, (before - after) / (before + after) / 2, channel, values[i]));
            }
        }
    }

    /** Adds {@code peak}, keeping only the largest lobe of an event on one channel. */
    private void add(Peak peak) {
        int last = peaks.size() - 1;
        Peak before = last < 0 ? null : peaks.get(last);
        if (before == null
                || before.channel() != peak.channel()
                || Math.abs(peak.time() - before.time()) > LOBE_RADIUS_SAMPLES) {
            peaks.add(peak);
        } else if (Math.abs(peak.value()) > Math.abs(before.value())) {
            peaks.set(last, peak);
        }
    }

    /** Returns, in time order, the peaks that remain after {@link #suppressNonMaxima} with a ratio of 1. */
    public List<Peak> selectLocalMaxima(int[][] nearest, int neighbourCount, int radius) {
        return suppressNonMaxima(nearest, neighbourCount, radius, 1).getPeaks();
    }

    public List<Peak> getPeaks() {
        return peaks;
    }

    /**
     * Removes each peak that has one of {@code ratio} times its magnitude within {@code radius} samples, on its
     * {@code neighbourCount} nearest channels.
     */
    public PeakDetector suppressNonMaxima(int[][] nearest, int neighbourCount, int radius, float ratio) {
        peaks.sort(BY_TIME);
        List<Peak> kept = new ArrayList<>();
        for (int i = 0; i < peaks.size(); i++) {
            int[] nearestChannels = nearest[peaks.get(i).channel()];
            int count = Math.min(neighbourCount, nearestChannels.length);
            if (!isSuppressed(i, -1, nearestChannels, count, radius, ratio)
                    && !isSuppressed(i, 1, nearestChannels, count, radius, ratio)) {
                kept.add(peaks.get(i));
            }
        }
        peaks = kept;
        return this;
    }

    private boolean isSuppressed(int index, int step, int[] nearestChannels, int count, int radius, float ratio) {
        Peak peak = peaks.get(index);
        float minMagnitude = ratio * Math.abs(peak.value());
        for (int j = index + step; j >= 0 && j < peaks.size(); j += step) {
            Peak other = peaks.get(j);
            if (Math.abs(other.time() - peak.time()) > radius) {
                break;
            }
            float otherMagnitude = Math.abs(other.value());
            if ((otherMagnitude > minMagnitude || (otherMagnitude == minMagnitude && step < 0))
                    && isAmong(other.channel(), nearestChannels, count)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether {@code channel} is among the first {@code count} of {@code channels}. */
    public static boolean isAmong(int channel, int[] channels, int count) {
        for (int n = 0; n < count; n++) {
            if (channels[n] == channel) {
                return true;
            }
        }
        return false;
    }
}
