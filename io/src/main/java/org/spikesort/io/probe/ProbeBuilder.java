package org.spikesort.io.probe;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.files.Limits;

/** Collects the contacts of a probe file, and validates them against a recording. */
final class ProbeBuilder {
    private static final double MAX_COORDINATE_UM = 1e7;

    /** Orders group names by length and then lexically, so that 2 precedes 10. Groups are numbered in this order. */
    private static final Comparator<String> GROUP_NAME_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private final Path file;
    private final List<Probe.Contact> contacts = new ArrayList<>();
    private final List<String> groups = new ArrayList<>();
    private boolean wired = true;
    private boolean located = true;

    ProbeBuilder(Path file) {
        this.file = file;
    }

    /** Adds a contact that is wired to the recording's {@code channel}. */
    void addContact(int channel, String group, double xUm, double yUm) {
        Limits.checkChannelCount(file, contacts.size() + 1L);
        if (!(Math.abs(xUm) <= MAX_COORDINATE_UM && Math.abs(yUm) <= MAX_COORDINATE_UM)) {
            throw BadInputException.broken(file, "a contact lies at (" + xUm + ", " + yUm + ") micrometres");
        }
        groups.add(group);
        contacts.add(new Probe.Contact(channel, 0, xUm, yUm));
    }

    /** Adds a contact whose channel the file does not state. */
    void addUnwired(String group, double xUm, double yUm) {
        wired = false;
        addContact(contacts.size(), group, xUm, yUm);
    }

    /** Adds a contact whose position the file does not state. */
    void addUnlocated(int channel, String group) {
        located = false;
        addContact(channel, group, 0, 0);
    }

    boolean isWired() {
        return wired;
    }

    /**
     * Builds the probe for a recording of {@code channelCount} channels. Unwired contacts are assigned in order to the
     * channels of {@code recordingProbe} if their counts match, and otherwise to all channels.
     */
    Probe buildProbe(Probe recordingProbe, int channelCount) {
        if (contacts.isEmpty()) {
            throw BadInputException.broken(file, "it lists no connected contact");
        }
        int[] neuralChannels = recordingProbe.contacts().size() == contacts.size() ? recordingProbe.channels() : null;
        if (!wired && neuralChannels == null && contacts.size() != channelCount) {
            throw new BadInputException(file + " has " + contacts.size() + " contacts and does not say which channel"
                    + " each is on, but the recording has "
                    + recordingProbe.contacts().size() + " neural channels."
                    + " Add the channel numbers to the file (device_channel_indices, or a column named channel).");
        }
        Map<Integer, Probe.Contact> byChannel = new TreeMap<>();
        List<String> groupNames =
                groups.stream().distinct().sorted(GROUP_NAME_ORDER).toList();
        for (int i = 0; i < contacts.size(); i++) {
            Probe.Contact contact = contacts.get(i);
            int group = Collections.binarySearch(groupNames, groups.get(i), GROUP_NAME_ORDER);
            int channel = wired || neuralChannels == null ? contact.channel() : neuralChannels[contact.channel()];
            if (channel < 0 || channel >= channelCount) {
                throw new BadInputException(
                        file + " has a contact on channel " + channel + ", but the recording's" + " channels are 0-"
                                + (channelCount - 1) + ". Count from 0, and check that it is the right probe.");
            }
            Probe.Contact wiredContact =
                    new Probe.Contact(channel, group, located ? contact.xUm() : 0, located ? contact.yUm() : 0);
            if (byChannel.put(channel, wiredContact) != null) {
                throw BadInputException.broken(file, "it has two contacts on channel " + channel);
            }
        }
        return new Probe(List.copyOf(byChannel.values()), located);
    }
}
