package org.spikesort.io;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The neural channels of a recording, with their groups and positions.
 *
 * @param contacts in file order
 * @param located whether the contact positions are known; if not, they are all zero
 */
public record Probe(List<Contact> contacts, boolean located) implements Serializable {
    /**
     * One electrode contact.
     *
     * @param channel its zero-based channel index in the file
     * @param group the zero-based index of its shank or tetrode; groups are sorted independently
     */
    public record Contact(int channel, int group, double xUm, double yUm) implements Serializable {}

    public Probe {
        contacts = List.copyOf(contacts);
    }

    /** Returns a single group of channels 0 to {@code channelCount - 1}, with no positions. */
    public static Probe unlocated(int channels) {
        return unlocated(IntStream.range(0, channels).toArray());
    }

    /** Returns a single group of the given {@code channels}, with no positions. */
    public static Probe unlocated(int[] channels) {
        List<Contact> contacts = new ArrayList<>();
        for (int channel : channels) {
            contacts.add(new Contact(channel, 0, 0, 0));
        }
        return new Probe(contacts, false);
    }

    /** Returns the file channel index of each contact. */
    public int[] channels() {
        return contacts.stream().mapToInt(Contact::channel).toArray();
    }

    /**
     * Returns all contact indices by proximity to contact {@code index}, which comes first. The sort keys are
     * membership of its group, then distance, then difference in file order, which alone ranks contacts without
     * positions.
     */
    public int[] nearest(int index) {
        Contact reference = contacts.get(index);
        long[] keys = new long[contacts.size()];
        for (int i = 0; i < keys.length; i++) {
            Contact other = contacts.get(i);
            double dx = other.xUm() - reference.xUm();
            double dy = other.yUm() - reference.yUm();
            long distance = Float.floatToIntBits((float) (dx * dx + dy * dy));
            long groupKey = other.group() == reference.group() ? Long.MIN_VALUE : 0;
            keys[i] = groupKey | distance << 32 | (long) Math.abs(i - index) << 16 | i;
        }
        Arrays.sort(keys);
        int[] order = new int[keys.length];
        for (int n = 0; n < order.length; n++) {
            order[n] = (int) (keys[n] & 0xffff);
        }
        return order;
    }

    /** Returns the file channel indices of each group, in ascending order of group index. */
    public Map<Integer, List<Integer>> channelsByGroup() {
        Map<Integer, List<Integer>> groups = new TreeMap<>();
        for (Contact contact : contacts) {
            groups.computeIfAbsent(contact.group(), group -> new ArrayList<>()).add(contact.channel());
        }
        return groups;
    }
}
