package org.spikesort.io.neuroscope;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.text.Text;
import org.spikesort.io.text.Xml;

/**
 * A NeuroScope parameter file, which describes the {@code .dat} of the same stem.
 *
 * @param uvPerCount microvolts per count; NaN if the file has no voltage range or amplification
 * @param offset the stored value that represents zero volts
 * @param probe the anatomical groups, without the channels marked as skipped
 */
public record NeuroscopeXml(
        int channelCount, double rateHz, SampleType type, double uvPerCount, double offset, Probe probe) {
    /** The {@code voltageRange} of written files, in volts. */
    private static final int VOLTAGE_RANGE = 20;

    private static final double DEFAULT_LFP_RATE_HZ = 1250;

    /** Reads {@code file}, and rejects an invalid channel count, rate, bit depth, gain or channel number. */
    public static NeuroscopeXml read(Path file) {
        Xml root = Xml.read(file);
        int channelCount = Limits.checkChannelCount(
                file, getRequiredElement(file, root, "nChannels").asInt());
        double rateHz = Limits.checkRateHz(
                file, getRequiredElement(file, root, "samplingRate").asNumber());
        double bits = getOptionalNumber(root, "nBits", 16);
        if (bits < 8 || (bits > 16 && bits != 32)) {
            throw BadInputException.broken(file, "<nBits> is " + Text.formatNumber(bits) + ", expected 8 to 16, or 32");
        }
        double gain = getOptionalNumber(root, "voltageRange", 0)
                * 1e6
                / Math.pow(2, bits)
                / getOptionalNumber(root, "amplification", 0);
        return new NeuroscopeXml(
                channelCount,
                rateHz,
                bits == 32 ? SampleType.INT32 : SampleType.INT16,
                gain > 0 && Double.isFinite(gain) ? Limits.checkGain(file, gain) : Double.NaN,
                getOptionalNumber(root, "offset", 0),
                parseGroups(file, root, channelCount));
    }

    /** Reads from the parameter file {@code file} the sampling rate of its {@code .lfp} or {@code .eeg} file. */
    public static double readLfpRateHz(Path file) {
        List<Xml> elements = Xml.read(file).findElements("lfpSamplingRate");
        return elements.isEmpty()
                ? DEFAULT_LFP_RATE_HZ
                : Limits.checkRateHz(file, elements.get(0).asNumber());
    }

    private static Xml getRequiredElement(Path file, Xml root, String name) {
        List<Xml> elements = root.findElements("acquisitionSystem", name);
        if (elements.isEmpty()) {
            throw BadInputException.broken(file, "it has no <" + name + "> under <acquisitionSystem>");
        }
        return elements.get(0);
    }

    private static double getOptionalNumber(Xml root, String name, double defaultValue) {
        List<Xml> elements = root.findElements("acquisitionSystem", name);
        return elements.isEmpty() || elements.get(0).getText().isEmpty()
                ? defaultValue
                : elements.get(0).asNumber();
    }

    private static Probe parseGroups(Path file, Xml root, int channelCount) {
        List<Xml> groups = root.findElements("anatomicalDescription", "group");
        if (root.findElements("anatomicalDescription", "channel").isEmpty()) {
            groups = root.findElements("spikeDetection", "group");
        }
        Map<Integer, Probe.Contact> contacts = new TreeMap<>();
        BitSet listedChannels = new BitSet();
        for (int group = 0; group < groups.size(); group++) {
            for (Xml entry : groups.get(group).findElements("channel")) {
                int channel = entry.asInt();
                if (channel < 0 || channel >= channelCount) {
                    throw BadInputException.broken(
                            file,
                            "a group lists channel " + channel + ", but the channels are 0-" + (channelCount - 1));
                }
                listedChannels.set(channel);
                if (!entry.getAttribute("skip").equals("1")) {
                    contacts.putIfAbsent(channel, new Probe.Contact(channel, group, 0, 0));
                }
            }
        }
        return listedChannels.isEmpty()
                ? Probe.unlocated(channelCount)
                : new Probe(List.copyOf(contacts.values()), false);
    }

    /** Returns the XML text. An unknown gain is written as an amplification of 0. */
    public String toXml() {
        return toXml("");
    }

    /**
     * Returns the XML text, with the elements {@code spikeGroups} under {@code spikeDetection} unless they are empty.
     */
    String toXml(String spikeGroups) {
        String detection = spikeGroups.isEmpty()
                ? ""
                : " <spikeDetection>\n  <channelGroups>\n" + spikeGroups + "  </channelGroups>\n </spikeDetection>\n";
        StringBuilder groups = new StringBuilder();
        for (List<Integer> group : probe.channelsByGroup().values()) {
            groups.append("   <group>\n");
            for (int channel : group) {
                groups.append("    <channel skip=\"0\">").append(channel).append("</channel>\n");
            }
            groups.append("   </group>\n");
        }
        int bits = 8 * type.bytes();
        double amplification = Double.isNaN(uvPerCount) ? 0 : VOLTAGE_RANGE * 1e6 / Math.pow(2, bits) / uvPerCount;
        return """
                <?xml version="1.0"?>
                <parameters version="1.0" creator="spikesort">
                 <acquisitionSystem>
                  <nBits>%s</nBits>
                  <nChannels>%s</nChannels>
                  <samplingRate>%s</samplingRate>
                  <voltageRange>%s</voltageRange>
                  <amplification>%s</amplification>
                  <offset>%s</offset>
                 </acquisitionSystem>
                 <anatomicalDescription>
                  <channelGroups>
                %s  </channelGroups>
                 </anatomicalDescription>
                %s</parameters>
                """.formatted(
                        bits,
                        channelCount,
                        formatExact(rateHz),
                        VOLTAGE_RANGE,
                        formatExact(amplification),
                        formatExact(offset),
                        groups,
                        detection);
    }

    private static String formatExact(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
