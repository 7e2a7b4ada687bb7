package org.spikesort.io;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Spikes in time order, as columns of equal length. The arrays are not copied and must not be modified.
 *
 * @param samples the sample index of each spike's extremum, counted from the start of the file
 * @param amplitudes each spike's amplitude as a multiple of its unit's mean waveform
 * @param probabilities the posterior probability of each spike
 */
@SuppressWarnings("ArrayRecordComponent")
public record Spikes(int[] units, long[] samples, float[] amplitudes, float[] probabilities) {
    /** One spike. */
    public record Row(int unit, long sample, float amplitude, float probability) {}

    /** Sorts {@code rows} in place by sample, with a stable sort, and returns them as columns. */
    public static Spikes inTimeOrder(List<Row> rows) {
        rows.sort(Comparator.comparingLong(Row::sample));
        int count = rows.size();
        Spikes spikes = new Spikes(new int[count], new long[count], new float[count], new float[count]);
        for (int i = 0; i < count; i++) {
            Row row = rows.get(i);
            spikes.units[i] = row.unit();
            spikes.samples[i] = row.sample();
            spikes.amplitudes[i] = row.amplitude();
            spikes.probabilities[i] = row.probability();
        }
        return spikes;
    }

    /** Returns the number of spikes. */
    public int count() {
        return samples.length;
    }

    /** Returns the first index of the ascending {@code samples} whose value is at least {@code sample}. */
    public static int firstFrom(long[] samples, long sample) {
        int index = Arrays.binarySearch(samples, sample);
        while (index > 0 && samples[index - 1] == sample) {
            index--;
        }
        return index < 0 ? -index - 1 : index;
    }
}
