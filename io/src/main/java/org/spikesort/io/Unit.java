package org.spikesort.io;

import java.util.Arrays;
import java.util.Map;
import org.spikesort.compute.kernel.Kernels;

/**
 * One sorted unit.
 *
 * @param id its value in {@link Spikes#units}, which is its index in {@link Sorting#units}
 * @param label "good", "mua" or "noise", or the label that a curator chose
 * @param peakChannel the file channel on which its amplitude is largest
 * @param measures its quality metrics, keyed by the names of {@link Sorting#columns}
 * @param channels the file channels that {@code waveform} covers, ascending
 * @param waveform its mean band-passed waveform in the recording's counts, indexed by channel and sample; all units
 *     have the same number of samples
 * @param labelReason a token that names the first check that the unit failed; empty if it is good
 */
@SuppressWarnings("ArrayRecordComponent")
public record Unit(
        int id,
        String label,
        int group,
        int peakChannel,
        int spikes,
        Map<String, Double> measures,
        int[] channels,
        float[][] waveform,
        String labelReason) {
    /** The name of the column that holds {@link #labelReason} in every unit table. */
    public static final String LABEL_REASON_COLUMN = "label_reason";

    /** Creates a unit with an empty {@link #labelReason}. */
    public Unit(
            int id,
            String label,
            int group,
            int peakChannel,
            int spikes,
            Map<String, Double> measures,
            int[] channels,
            float[][] waveform) {
        this(id, label, group, peakChannel, spikes, measures, channels, waveform, "");
    }

    /** Returns the quality metric {@code name}, or NaN if it is unknown. */
    public double measure(String name) {
        return measures.getOrDefault(name, Double.NaN);
    }

    /** Returns the mean firing rate over the sorted duration, in Hz. */
    public double rateHz() {
        return measure("rate_hz");
    }

    /**
     * Returns the waveform's extremum divided by the noise standard deviation of the peak channel, both band-passed.
     */
    public double snr() {
        return measure("snr");
    }

    /** Returns the row of {@link #waveform} for the file channel {@code channel}; negative if there is none. */
    public int row(int channel) {
        return Arrays.binarySearch(channels, channel);
    }

    /** Returns the inner product of this waveform and that of {@code other}, over their common channels. */
    public double product(Unit other) {
        double sum = 0;
        for (int ownRow = 0; ownRow < channels.length; ownRow++) {
            int otherRow = other.row(channels[ownRow]);
            if (otherRow >= 0) {
                sum += Kernels.BEST.dot(waveform[ownRow], 0, other.waveform[otherRow], 0, waveform[ownRow].length);
            }
        }
        return sum;
    }
}
