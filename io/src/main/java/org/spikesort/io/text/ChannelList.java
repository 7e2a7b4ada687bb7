package org.spikesort.io.text;

import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.spikesort.io.BadInputException;

/** Parses and formats lists of channel indices, such as {@code 1-4,7}. */
public final class ChannelList {
    private static final Pattern RANGE_PATTERN = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private ChannelList() {}

    /** Returns the distinct channels of {@code list}, ascending. Each must be below {@code channelsInFile}. */
    public static int[] parse(String list, int channelsInFile) {
        BitSet channels = new BitSet();
        for (String item : list.replaceAll("\\s*[-\u2013]\\s*", "-").split("[,;\\s]+", 0)) {
            Matcher range = RANGE_PATTERN.matcher(item);
            if (range.matches()) {
                int first = Integer.parseInt(range.group(1));
                int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
                if (first > last || last >= channelsInFile) {
                    throw new BadInputException("--channels names " + item + ", but the file's channels are 0-"
                            + (channelsInFile - 1) + ". Count from 0, and write the lower end of a range first.");
                }
                channels.set(first, last + 1);
            } else if (!item.isEmpty()) {
                channels.clear();
                break;
            }
        }
        if (channels.isEmpty()) {
            throw new BadInputException(
                    "--channels cannot be " + Text.quote(list) + ". Give numbers and ranges, such as 1-4,7.");
        }
        return channels.stream().toArray();
    }

    /** Formats ascending {@code channels}, with consecutive ones as ranges. */
    public static String format(List<Integer> channels) {
        StringJoiner list = new StringJoiner(",");
        int first = 0;
        for (int i = 0; i < channels.size(); i++) {
            if (i + 1 == channels.size() || channels.get(i + 1) != channels.get(i) + 1) {
                list.add(channels.get(first) + (first == i ? "" : "-" + channels.get(i)));
                first = i + 1;
            }
        }
        return list.toString();
    }
}
