package org.spikesort.sorter.preprocessing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.filters.channels.ChannelClassifier;
import org.spikesort.filters.channels.ChannelParameters;
import org.spikesort.filters.channels.ChannelType;
import org.spikesort.filters.channels.ChunkSampler;
import org.spikesort.io.Probe;
import org.spikesort.io.Probe.Contact;
import org.spikesort.io.Recording;
import org.spikesort.io.Spans;
import org.spikesort.io.text.ChannelList;

/**
 * The channels to sort, selected from a bounded sample of their signals.
 *
 * @param probe the contacts to sort, with their groups unchanged; may be empty
 * @param notes sentences that name the excluded channels and the reasons
 * @param channelTypes the type of each tested contact, by its column in the recording
 */
public record ChannelSelection(Probe probe, List<String> notes, Map<Integer, ChannelType> channelTypes) {
    /** Selects channels with the default parameters, for use outside a sort. */
    public static ChannelSelection selectChannels(Recording recording, Probe probe, boolean classifySignals) {
        return selectChannels(recording, probe, classifySignals, ChannelParameters.DEFAULT);
    }

    /**
     * Excludes the flat, noisy, saturated and NaN channels of {@code probe}.
     *
     * @param classifySignals whether to exclude intracellular traces, current monitors and filtered copies as well
     */
    public static ChannelSelection selectChannels(
            Recording recording, Probe probe, boolean classifySignals, ChannelParameters parameters) {
        List<Contact> contacts = probe.contacts();
        int[] channels = probe.channels();
        ChannelType[] types = ChannelClassifier.classifyChannels(
                createSampler(recording),
                channels,
                new ChannelClassifier.Scope(
                        classifySignals,
                        probe.located(),
                        i -> Arrays.copyOfRange(probe.nearest(i), 1, channels.length)),
                parameters);
        List<Contact> selected = new ArrayList<>();
        Map<Integer, ChannelType> byChannel = new LinkedHashMap<>();
        for (int i = 0; i < channels.length; i++) {
            byChannel.put(channels[i], types[i]);
            if (types[i] == ChannelType.EXTRACELLULAR) {
                selected.add(contacts.get(i));
            }
        }
        return new ChannelSelection(
                new Probe(selected, probe.located()),
                describeExclusions(byChannel),
                Collections.unmodifiableMap(byChannel));
    }

    /** Creates a sampler for all channels of {@code recording} that skips its excluded spans. */
    public static ChunkSampler createSampler(Recording recording) {
        long includedSampleCount = recording.samples() - Spans.covered(recording.excluded(), 0, recording.samples());
        ChunkSampler.Source source = (start, count, channels, out, offset) ->
                recording.read(Spans.skipping(recording.excluded(), start), count, channels, out, offset);
        return new ChunkSampler(source, recording.channels(), includedSampleCount, recording.rateHz());
    }

    private static List<String> describeExclusions(Map<Integer, ChannelType> channelTypes) {
        List<String> notes = new ArrayList<>();
        for (ChannelType type : ChannelType.values()) {
            List<Integer> channels = new ArrayList<>();
            for (Map.Entry<Integer, ChannelType> channel : channelTypes.entrySet()) {
                if (channel.getValue() == type && type != ChannelType.EXTRACELLULAR) {
                    channels.add(channel.getKey());
                }
            }
            if (!channels.isEmpty()) {
                String subject = channels.size() == 1 ? "channel %s: it" : "channels %s: each";
                notes.add("Left out " + subject.replace("%s", ChannelList.format(channels)) + " holds "
                        + type.getDescription() + ".");
            }
        }
        return List.copyOf(notes);
    }
}
