package org.spikesort.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.probe.ProbeFiles;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.ChannelList;

/** Applies {@code --probe}, {@code --channels} and {@code --group-size} to a recording's probe. */
final class ProbeOverrides {
    private ProbeOverrides() {}

    static StoredRecording apply(StoredRecording opened, ReadOptions options) {
        StoredRecording recording = opened;
        Path firstFile = Path.of(opened.origin().files().get(0));
        Path probeFile = options.probe;
        if (probeFile == null && !opened.probe().located()) {
            probeFile = FileNames.findSibling(firstFile, "probe.json").orElse(null);
            if (probeFile == null
                    && opened.origin().format().equals("mda")
                    && Files.exists(firstFile.resolveSibling("geom.csv"))) {
                probeFile = firstFile.resolveSibling("geom.csv");
            }
        }
        if (probeFile != null) {
            recording = ProbeFiles.apply(recording, probeFile);
        }
        Probe probe = recording.probe();
        if (options.channels != null) {
            probe = selectChannels(probe, ChannelList.parse(options.channels, recording.channels()));
        }
        if (options.groupSize != null) {
            probe = regroupContacts(probe, options.groupSize);
        }
        if (probe.contacts().isEmpty()) {
            throw new BadInputException("The description of " + firstFile
                    + " leaves no neural channel. Name the channels to sort with --channels.");
        }
        return recording.withProbe(probe);
    }

    /**
     * Restricts {@code probe} to {@code channels}. Channels that it lacks form a new group, or join the group if there
     * is only one.
     */
    private static Probe selectChannels(Probe probe, int[] channels) {
        Map<Integer, Probe.Contact> contactsByChannel = new HashMap<>();
        int lastGroup = 0;
        for (Probe.Contact contact : probe.contacts()) {
            contactsByChannel.put(contact.channel(), contact);
            lastGroup = Math.max(lastGroup, contact.group());
        }
        List<Probe.Contact> contacts = new ArrayList<>();
        for (int channel : channels) {
            if (probe.located() && !contactsByChannel.containsKey(channel)) {
                throw new BadInputException("--channels names channel " + channel
                        + ", which has no position on the probe. Leave it out, or give a --probe that locates it.");
            }
            contacts.add(contactsByChannel.getOrDefault(
                    channel, new Probe.Contact(channel, lastGroup == 0 ? 0 : lastGroup + 1, 0, 0)));
        }
        return new Probe(contacts, probe.located());
    }

    /**
     * Splits the contacts into groups of {@code groupSize}, if every such group has consecutive channels. Otherwise a
     * wire is missing, and the group is {@code channel / groupSize}, so that later tetrodes do not shift.
     */
    private static Probe regroupContacts(Probe probe, int groupSize) {
        List<Probe.Contact> contacts = probe.contacts();
        boolean consecutiveGroups = contacts.size() % groupSize == 0;
        for (int i = 0; i < contacts.size() && consecutiveGroups; i++) {
            consecutiveGroups = i % groupSize == 0
                    || contacts.get(i).channel() == contacts.get(i - 1).channel() + 1;
        }
        List<Probe.Contact> grouped = new ArrayList<>();
        for (int i = 0; i < contacts.size(); i++) {
            Probe.Contact contact = contacts.get(i);
            int group = (consecutiveGroups ? i : contact.channel()) / groupSize;
            grouped.add(new Probe.Contact(contact.channel(), group, contact.xUm(), contact.yUm()));
        }
        return new Probe(grouped, probe.located());
    }
}
