package org.spikesort.sorter.preprocessing;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.spikesort.filters.linear.BandPass;
import org.spikesort.filters.linear.SampleSource;
import org.spikesort.io.Probe;
import org.spikesort.io.Probe.Contact;
import org.spikesort.io.Recording;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;

/**
 * The contacts of a shank or a tetrode, which are sorted together. Channel indices within a group start at 0.
 *
 * @param columns the column of each channel in the recording
 * @param nearest for each channel, all channels in order of distance, starting with itself
 * @param muted the channels that are read as zero
 * @param lowHz the lower edge of the pass band
 * @param highHz the upper edge of the pass band
 */
@SuppressWarnings("ArrayRecordComponent")
public record ChannelGroup(
        Recording recording,
        int id,
        List<Contact> contacts,
        boolean located,
        int[] columns,
        int[][] nearest,
        int[] muted,
        double lowHz,
        double highHz)
        implements SampleSource {
    /** Returns the groups of {@code probe} with the default pass band, for use outside a sort. */
    public static List<ChannelGroup> of(Recording recording, Probe probe) {
        return of(recording, probe, BandParameters.DEFAULT.computePassBand(recording.rateHz()));
    }

    /** Returns the groups of {@code probe} in order of their ids. */
    public static List<ChannelGroup> of(Recording recording, Probe probe, PassBand band) {
        Map<Integer, List<Contact>> byId = new TreeMap<>();
        for (Contact contact : probe.contacts()) {
            byId.computeIfAbsent(contact.group(), id -> new ArrayList<>()).add(contact);
        }
        List<ChannelGroup> groups = new ArrayList<>();
        for (List<Contact> contacts : byId.values()) {
            groups.add(of(recording, contacts, probe.located(), band));
        }
        return groups;
    }

    /** Returns {@code contacts} as one group, whichever groups they belong to. */
    public static ChannelGroup of(Recording recording, List<Contact> contacts, boolean located, PassBand band) {
        Probe groupProbe = new Probe(contacts, located);
        int[][] nearest = new int[contacts.size()][];
        Arrays.setAll(nearest, groupProbe::nearest);
        return new ChannelGroup(
                recording,
                contacts.get(0).group(),
                groupProbe.contacts(),
                located,
                groupProbe.channels(),
                nearest,
                new int[0],
                band.lowHz(),
                band.highHz());
    }

    /** Returns this group with another pass band. The upper edge is never raised. */
    public ChannelGroup withPassBand(double newLowHz, double newHighHz) {
        return new ChannelGroup(
                recording, id, contacts, located, columns, nearest, muted, newLowHz, Math.min(newHighHz, highHz));
    }

    /** Returns this group with every channel muted whose column is not in {@code usableColumns}. */
    public ChannelGroup muteOtherColumns(int[] usableColumns) {
        int[] mutedChannels = IntStream.range(0, columns.length)
                .filter(c -> IntStream.of(usableColumns).noneMatch(column -> column == columns[c]))
                .toArray();
        return new ChannelGroup(recording, id, contacts, located, columns, nearest, mutedChannels, lowHz, highHz);
    }

    /** Returns the sampling delay of each channel, as a fraction of a sample. */
    public double[] getDelays() {
        return IntStream.of(columns).mapToDouble(recording::delaySamples).toArray();
    }

    public double rateHz() {
        return recording.rateHz();
    }

    double[] getXUm() {
        return contacts.stream().mapToDouble(Contact::xUm).toArray();
    }

    double[] getYUm() {
        return contacts.stream().mapToDouble(Contact::yUm).toArray();
    }

    /** Returns the number of samples outside {@code spans}, which are disjoint and in time order. */
    long countSamplesOutside(List<Span> spans) {
        return getSampleCount() - Spans.covered(spans, 0, getSampleCount());
    }

    /**
     * Returns the starts of as many evenly spaced chunks as fit outside {@code excluded}, from 1 to {@code maxCount}.
     */
    LongStream selectChunkStarts(List<Span> excluded, int maxCount, long chunkLength) {
        long includedCount = countSamplesOutside(excluded);
        long chunkCount = Math.max(1, Math.min(maxCount, includedCount / chunkLength));
        return LongStream.range(0, chunkCount)
                .map(chunk -> Spans.skipping(
                        excluded, Math.max(0, (2 * chunk + 1) * includedCount / (2 * chunkCount) - chunkLength / 2)));
    }

    /** Converts a duration to the nearest number of samples. */
    public int toSampleCount(double durationMs) {
        return (int) Math.round(durationMs * rateHz() / 1000);
    }

    /**
     * Returns {@link #nearest} restricted to the channels that each is linked to by steps of at most {@code maxGapUm}.
     * Without positions, all channels are linked.
     */
    public int[][] findConnectedChannels(double maxGapUm) {
        double[] x = getXUm();
        double[] y = getYUm();
        int[] components = new int[nearest.length];
        Arrays.fill(components, located ? -1 : 0);
        Deque<Integer> pending = new ArrayDeque<>();
        for (int first = 0; first < components.length; first++) {
            if (components[first] < 0) {
                components[first] = first;
                pending.add(first);
            }
            while (!pending.isEmpty()) {
                int channel = pending.remove();
                for (int other : nearest[channel]) {
                    if (Math.hypot(x[other] - x[channel], y[other] - y[channel]) > maxGapUm) {
                        break;
                    }
                    if (components[other] < 0) {
                        components[other] = first;
                        pending.add(other);
                    }
                }
            }
        }
        return IntStream.range(0, nearest.length)
                .mapToObj(c -> IntStream.of(nearest[c])
                        .filter(other -> components[other] == components[c])
                        .toArray())
                .toArray(int[][]::new);
    }

    /** Creates the band-pass filter, which keeps one sample in {@code decimation}. */
    public BandPass createBandPass(int decimation) {
        return new BandPass(rateHz(), lowHz, highHz, decimation);
    }

    @Override
    public int getChannelCount() {
        return columns.length;
    }

    @Override
    public long getSampleCount() {
        return recording.samples();
    }

    @Override
    public void read(long start, int count, float[] out) {
        recording.read(start, count, columns, out, 0);
        for (int channel : muted) {
            for (int t = 0; t < count; t++) {
                out[t * columns.length + channel] = 0;
            }
        }
    }
}
