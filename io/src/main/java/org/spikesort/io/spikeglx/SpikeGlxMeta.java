package org.spikesort.io.spikeglx;

import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.files.Limits;
import org.spikesort.io.probe.Neuropixels;
import org.spikesort.io.text.HeaderFields;
import org.spikesort.io.text.Text;

/** A SpikeGLX {@code .meta} file. */
final class SpikeGlxMeta {
    private static final Pattern FIELD = Pattern.compile("(?m)^[ \\t~]*+(\\w++)[ \\t]*+=(.*)$");
    private static final int CHANNELS_PER_BANK = 384;

    private final Path file;
    private final HeaderFields fields;
    private final boolean imec;
    private final int channelCount;
    private final int neuralChannelCount;
    private final boolean isLfp;

    SpikeGlxMeta(Path file) {
        this.file = file;
        fields = new HeaderFields(file, Text.read(file), FIELD);
        channelCount = Limits.checkChannelCount(file, fields.getInt("nSavedChans"));
        imec = fields.hasField("imSampRate");
        String key = imec ? "snsApLfSy" : fields.hasField("obSampRate") ? "snsXaDwSy" : "snsMnMaXaDw";
        int[] counts = parseIntegers(key, fields.requireText(key), ",", 3);
        if (Arrays.stream(counts).asLongStream().sum() != channelCount
                || Arrays.stream(counts).anyMatch(n -> n < 0)) {
            throw BadInputException.broken(file, key + " does not add up to the " + channelCount + " of nSavedChans");
        }
        isLfp = imec && counts[0] == 0;
        neuralChannelCount = key.equals("snsXaDwSy") ? 0 : counts[isLfp ? 1 : 0];
    }

    int getChannelCount() {
        return channelCount;
    }

    double getRateHz() {
        return Limits.checkRateHz(
                file,
                fields.getNumber(imec ? "imSampRate" : fields.hasField("obSampRate") ? "obSampRate" : "niSampRate"));
    }

    double getClockSeconds() {
        return fields.getNumber("firstSample", Double.NaN) / getRateHz();
    }

    /** Parses the start time. CatGT moves the acquisition time to {@code fileCreateTime_original}. */
    @Nullable
    OffsetDateTime parseStartTime() {
        String key = fields.hasField("fileCreateTime_original") ? "fileCreateTime_original" : "fileCreateTime";
        return HeaderFields.parseLocalTime(fields.getText(key), "yyyy-MM-dd'T'HH:mm:ss");
    }

    /**
     * Returns the readout channel of each neural column. In the file, LF channels are numbered after the AP channels.
     */
    private int[] parseReadoutChannels() {
        String subset = fields.getText("snsSaveChanSubset");
        if (subset.isEmpty() || subset.equalsIgnoreCase("all")) {
            return IntStream.range(0, neuralChannelCount).toArray();
        }
        BitSet saved = new BitSet();
        for (String item : subset.split(",", Limits.MAX_CHANNELS)) {
            int[] range = parseIntegers("snsSaveChanSubset", item, ":", 1);
            int last = range[range.length - 1];
            if (range[0] < 0 || last < range[0] || last >= Limits.MAX_CHANNELS) {
                throw BadInputException.broken(file, "snsSaveChanSubset holds " + Text.quote(item));
            }
            saved.set(range[0], last + 1);
        }
        if (saved.cardinality() < neuralChannelCount) {
            throw BadInputException.broken(
                    file,
                    "snsSaveChanSubset lists " + saved.cardinality() + " channels, but " + neuralChannelCount
                            + " neural channels were saved");
        }
        int firstLfChannel = isLfp && fields.hasField("acqApLfSy")
                ? parseIntegers("acqApLfSy", fields.getText("acqApLfSy"), ",", 1)[0]
                : 0;
        return saved.stream()
                .limit(neuralChannelCount)
                .map(channel -> channel >= firstLfChannel ? channel - firstLfChannel : channel)
                .toArray();
    }

    private Optional<Neuropixels> findProbeModel() {
        // Phase 3A probes have no part number.
        return Neuropixels.of(fields.hasField("imProbeOpt") ? "NP1000" : fields.getText("imDatPrb_pn"));
    }

    /** Returns microvolts per count for each column. */
    double[] computeGains() {
        double[] gains = new double[channelCount];
        if (!imec) {
            Arrays.fill(
                    gains,
                    neuralChannelCount == 0
                            ? 1
                            : 1e6
                                    * fields.getNumber("niAiRangeMax")
                                    / fields.getNumber("niMaxInt", 32_768)
                                    / fields.getNumber("niMNGain"));
            return gains;
        }
        List<String> imro = parseTable("imroTbl");
        int type = (int) fields.getNumber("imDatPrb_type", 0);
        boolean isVersion2 = type == 21 || type == 24 || type > 2000;
        double range = 1e6 * fields.getNumber("imAiRangeMax") / fields.getNumber("imMaxInt", isVersion2 ? 8192 : 512);
        int[] readout = parseReadoutChannels();
        for (int c = 0; c < neuralChannelCount; c++) {
            if (isVersion2) {
                gains[c] = range / fields.getNumber("imChan0apGain", type == 21 || type == 24 ? 80 : 100);
            } else if (type == 1110) {
                // This probe type has one gain per band, in the header of imroTbl.
                String header = getEntry("imroTbl", imro, 0);
                gains[c] = range
                        / parseIntegers("imroTbl", header.substring(header.indexOf(',') + 1), ",", 4)[isLfp ? 3 : 2];
            } else {
                gains[c] = range
                        / parseIntegers("imroTbl", getEntry("imroTbl", imro, 1 + readout[c]), " ", 5)[isLfp ? 4 : 3];
            }
        }
        return gains;
    }

    /** Returns the sampling delay of each column, in samples. CatGT removes the delays unless run with -no_tshift. */
    double[] computeDelays() {
        double[] delays = new double[channelCount];
        boolean delaysRemoved = fields.hasField("catGTCmdline0")
                && !fields.getText("catGTCmdline0").contains("-no_tshift");
        if (!delaysRemoved && !isLfp) {
            int[] readout = parseReadoutChannels();
            findProbeModel()
                    .ifPresent(grid ->
                            Arrays.setAll(delays, c -> c < neuralChannelCount ? grid.getDelaySamples(readout[c]) : 0));
        }
        return delays;
    }

    /**
     * Builds the probe of the neural columns from snsGeomMap, else snsShankMap, else imroTbl. Each shank is a group.
     */
    Probe buildProbe() {
        Neuropixels grid = findProbeModel().orElse(null);
        List<String> geometry = parseTable("snsGeomMap");
        List<String> shanks = parseTable("snsShankMap");
        List<String> imro = parseTable("imroTbl");
        int[] readout = parseReadoutChannels();
        List<Probe.Contact> contacts = new ArrayList<>();
        for (int c = 0; c < neuralChannelCount; c++) {
            if (geometry.size() > neuralChannelCount) {
                contacts.add(parseGeometryContact(c, geometry, grid == null ? 0 : grid.edgeUm()));
            } else if (grid != null && shanks.size() > neuralChannelCount) {
                int[] position = parseIntegers("snsShankMap", shanks.get(1 + c), ":", 3);
                contacts.add(grid.createContact(c, requireValidShank(position[0]), position[1], position[2]));
            } else if (grid != null && fields.getNumber("imDatPrb_type", 0) != 1110) {
                contacts.add(parseImroContact(
                        c, parseIntegers("imroTbl", getEntry("imroTbl", imro, 1 + readout[c]), " ", 4), grid));
            } else {
                return Probe.unlocated(neuralChannelCount);
            }
        }
        return new Probe(contacts, neuralChannelCount > 0);
    }

    /** Parses an snsGeomMap entry, (shank:x:y:used). The header is (part, shank count, shank pitch, shank width). */
    private Probe.Contact parseGeometryContact(int column, List<String> geometry, double edgeUm) {
        String header = geometry.get(0);
        double pitch = parseNumbers("snsGeomMap", header.substring(header.indexOf(',') + 1), ",", 2)[1];
        double[] position = parseNumbers("snsGeomMap", geometry.get(1 + column), ":", 3);
        return new Probe.Contact(
                column, requireValidShank((int) position[0]), position[0] * pitch + position[1] - edgeUm, position[2]);
    }

    /**
     * Parses an imroTbl entry: (channel bank ...) on 1.0 probes, and (channel [shank] bank reference electrode) on
     * later ones.
     */
    private Probe.Contact parseImroContact(int column, int[] entry, Neuropixels grid) {
        boolean isVersion2 = grid.channelsPerAdc() == 16;
        int electrode = isVersion2 ? entry[entry.length - 1] : entry[0] + CHANNELS_PER_BANK * entry[1];
        int shank = isVersion2 && entry.length == 5 ? requireValidShank(entry[1]) : 0;
        return grid.createContact(column, shank, electrode % grid.columns(), electrode / grid.columns());
    }

    private int requireValidShank(int number) {
        if (number < 0 || number >= Limits.MAX_CHANNELS) {
            throw BadInputException.broken(
                    file, "a channel has shank number " + number + ", expected 0 to " + (Limits.MAX_CHANNELS - 1));
        }
        return number;
    }

    /** Splits the value of {@code key}, such as (a,b)(c d)(e f), into its header and entries. */
    private List<String> parseTable(String key) {
        String text = fields.getText(key);
        return text.length() < 2
                ? List.of()
                : List.of(text.substring(1, text.length() - 1).split("\\)\\(", Limits.MAX_CHANNELS + 2));
    }

    private String getEntry(String key, List<String> table, int index) {
        if (index >= table.size()) {
            throw BadInputException.broken(file, key + " is missing or too short");
        }
        return table.get(index);
    }

    private double[] parseNumbers(String key, String text, String separator, int minCount) {
        String[] parts = text.strip().split(separator, 16);
        if (parts.length < minCount) {
            throw BadInputException.broken(
                    file, key + " holds " + Text.quote(text) + ", expected at least " + minCount + " numbers");
        }
        return Arrays.stream(parts)
                .mapToDouble(part -> Text.parseNumber(file, key, part))
                .toArray();
    }

    private int[] parseIntegers(String key, String text, String separator, int minCount) {
        return Arrays.stream(parseNumbers(key, text, separator, minCount))
                .mapToInt(value -> (int) value)
                .toArray();
    }
}
