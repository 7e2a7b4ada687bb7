package org.spikesort.sorter.quality;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.io.Probe;
import org.spikesort.io.Probe.Contact;
import org.spikesort.io.Unit;
import org.spikesort.io.text.ChannelList;

/** Creates the notes on large groups without positions, and on channels that seem to lie outside the brain. */
public record ProbeNotes(ProbeNoteParameters parameters) {
    /** Returns the notes for {@code probe}, on which {@code units} were found. */
    public List<String> createNotes(Probe probe, List<Unit> units) {
        List<String> notes = new ArrayList<>();
        probe.channelsByGroup().forEach((group, channels) -> {
            if (probe.located()) {
                addSilentEndNotes(group, probe, units, notes);
            } else if (channels.size() > parameters.maxUnlocatedChannelCount()) {
                notes.add("Group " + group + " has " + channels.size()
                        + " channels without positions, so neighbours were taken from the"
                        + " channel order. Give the positions with --probe, or separate tetrodes with --group-size.");
            }
        });
        return notes;
    }

    /**
     * Adds to {@code notes} each end of {@code group}, along the y axis, that has improbably many channels and no unit.
     */
    private void addSilentEndNotes(int group, Probe probe, List<Unit> units, List<String> notes) {
        List<Contact> contacts = probe.contacts().stream()
                .filter(contact -> contact.group() == group)
                .toList();
        Map<Integer, Double> depthsByChannel = new HashMap<>();
        contacts.forEach(contact -> depthsByChannel.put(contact.channel(), contact.yUm()));
        DoubleSummaryStatistics unitDepths = new DoubleSummaryStatistics();
        for (Unit unit : units) {
            Double depthUm = depthsByChannel.get(unit.peakChannel());
            if (depthUm != null && unit.spikes() > 0 && !unit.label().equals("noise")) {
                unitDepths.accept(depthUm);
            }
        }
        if (unitDepths.getCount() < parameters.minUnitCount()) {
            return;
        }
        List<Integer> lowerEnd = contacts.stream()
                .filter(contact -> contact.yUm() < unitDepths.getMin())
                .map(Contact::channel)
                .toList();
        List<Integer> upperEnd = contacts.stream()
                .filter(contact -> contact.yUm() > unitDepths.getMax())
                .map(Contact::channel)
                .toList();
        for (List<Integer> channels : List.of(lowerEnd, upperEnd)) {
            double chanceProbability =
                    Math.pow(1 - (double) channels.size() / contacts.size(), (double) unitDepths.getCount());
            if (channels.size() >= parameters.minSilentChannelCount()
                    && chanceProbability <= parameters.maxChanceProbability()) {
                notes.add("Channels " + ChannelList.format(channels) + ", at one end of group " + group
                        + ", have no unit, while its other" + " channels have " + unitDepths.getCount()
                        + ". They may lie outside the brain.");
            }
        }
    }
}
