package org.spikesort.io.openephys;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.spikesort.io.Probe;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.files.Limits;
import org.spikesort.io.probe.Neuropixels;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.Text;
import org.spikesort.io.text.Xml;

/** Reads the contact positions of a Neuropixels stream from the {@code settings.xml} of its Open Ephys experiment. */
final class PluginSettings {
    private static final Pattern CHANNEL_NAME = Pattern.compile("(?i)(?:AP|LFP|CH)(\\d{1,5})");

    private PluginSettings() {}

    /**
     * Returns {@code recording} with the positions, shanks and sampling delays of {@code stream}, if the settings have
     * them.
     */
    static StoredRecording applyGeometry(StoredRecording recording, Path structure, Json stream) {
        String directoryName = stream.get("folder_name").asText();
        if (!directoryName.toLowerCase(Locale.ROOT).matches(".*(neuropix|onebox|probe).*")
                || recording.probe().contacts().isEmpty()) {
            return recording;
        }
        Path experiment = FileNames.getParentDirectory(FileNames.getParentDirectory(structure));
        String experimentNumber = FileNames.getName(experiment).replaceAll("\\D", "");
        Path experimentSettings = experiment.resolveSibling("settings_" + experimentNumber + ".xml");
        Path file = Files.exists(experimentSettings) ? experimentSettings : experiment.resolveSibling("settings.xml");
        Optional<StoredRecording> located = Optional.empty();
        if (Files.exists(file)) {
            Xml root = Xml.read(file);
            int version = root.findElements("INFO", "VERSION").stream()
                    .findFirst()
                    .map(found -> parseVersion(found.getText()))
                    .orElse(0);
            located = findProbe(root, stream).flatMap(probe -> applyGeometry(recording, file, probe, stream, version));
        }
        boolean usesFirstExperiment = !file.equals(experimentSettings) && !experimentNumber.equals("1");
        return located.map(found -> found.withHeader(file, null)
                        .withNotes(
                                usesFirstExperiment
                                        ? List.of("There is no " + experimentSettings.getFileName()
                                                + ", so the positions are those of the first experiment.")
                                        : List.of()))
                .orElseGet(() -> recording.withNotes(
                        List.of("No settings.xml gives this probe's positions. Give them with --probe.")));
    }

    /** Returns 100 times the major version plus the minor version, or 0 if {@code text} is not a version. */
    private static int parseVersion(String text) {
        Matcher parts = Pattern.compile("(\\d{1,3})\\.(\\d{1,2})").matcher(text);
        return parts.lookingAt() ? 100 * Integer.parseInt(parts.group(1)) + Integer.parseInt(parts.group(2)) : 0;
    }

    /**
     * Finds the probe of {@code stream}. Enabled probes are in the order of their processor's streams; a 1.0 probe has
     * two streams.
     */
    private static Optional<Xml> findProbe(Xml root, Json stream) {
        String requestedName = getProbeName(stream.get("stream_name").asText(""));
        for (Xml processor : root.findElements("PROCESSOR")) {
            List<Xml> probes = processor.findElements("NP_PROBE").stream()
                    .filter(probe -> !probe.getAttribute("isEnabled").equals("0"))
                    .toList();
            List<String> names = processor.findElements("STREAM").stream()
                    .map(found -> getProbeName(found.getAttribute("name")))
                    .filter(name -> !name.contains("ADC"))
                    .distinct()
                    .toList();
            if (names.contains(requestedName) && names.size() == probes.size()) {
                return Optional.of(probes.get(names.indexOf(requestedName)));
            } else if (names.isEmpty() && probes.size() == 1) {
                return Optional.of(probes.get(0));
            }
        }
        return Optional.empty();
    }

    private static String getProbeName(String stream) {
        return stream.replaceFirst("-(AP|LFP)$", "");
    }

    /**
     * Matches channels to contacts by the numbers in their names, which channel maps and channel selections preserve.
     */
    private static Optional<StoredRecording> applyGeometry(
            StoredRecording recording, Path file, Xml probe, Json stream, int version) {
        List<Json> channels = stream.get("channels").asList();
        int[] columns = recording.probe().channels();
        int[] channelNumbers = Arrays.stream(columns)
                .mapToObj(c ->
                        CHANNEL_NAME.matcher(channels.get(c).get("channel_name").asText("")))
                .mapToInt(name -> name.matches() ? Integer.parseInt(name.group(1)) : -1)
                .toArray();
        Map<String, String> banks = getAttributes(probe, "CHANNELS");
        Map<String, String> xs = getAttributes(probe, "ELECTRODE_XPOS");
        Map<String, String> ys = getAttributes(probe, "ELECTRODE_YPOS");
        // Channel names are one-based before version 1.0 and zero-based since; the numbers present take precedence.
        boolean oneBased = IntStream.of(channelNumbers).noneMatch(n -> n == 0)
                && (version < 100 || IntStream.of(channelNumbers).anyMatch(n -> n == xs.size()));
        Optional<Neuropixels> grid = Neuropixels.of(probe.getAttribute("probe_part_number"));
        double shankUm = grid.map(Neuropixels::shankPitchUm).orElse(0.0);
        double minXUm = Double.POSITIVE_INFINITY;
        for (Map.Entry<String, String> x : xs.entrySet()) {
            minXUm = Math.min(
                    minXUm,
                    Text.parseNumber(file, "ELECTRODE_XPOS", x.getValue())
                            - shankUm * parseShank(file, banks, x.getKey()));
        }
        List<Probe.Contact> contacts = new ArrayList<>();
        double[] delays = new double[recording.channels()];
        for (int i = 0; i < columns.length; i++) {
            int readout = channelNumbers[i] - (oneBased ? 1 : 0);
            String x = xs.get("CH" + readout);
            String y = ys.get("CH" + readout);
            int shank = parseShank(file, banks, "CH" + readout);
            if (x == null || y == null) {
                return Optional.empty();
            }
            double yUm = Text.parseNumber(file, "ELECTRODE_YPOS", y);
            if (shank > 0 && version < 6) {
                // Before version 0.6 the plugin added the distance between the shanks to y as well.
                yUm -= shank * shankUm;
                if (grid.isEmpty() || yUm < 0 || yUm % grid.get().rowPitchUm() != 0) {
                    return Optional.empty();
                }
            }
            contacts.add(
                    new Probe.Contact(columns[i], shank, Text.parseNumber(file, "ELECTRODE_XPOS", x) - minXUm, yUm));
            delays[columns[i]] = grid.isPresent() && recording.rateHz() >= Limits.MIN_SPIKE_RATE_HZ
                    ? grid.get().getDelaySamples(readout)
                    : 0;
        }
        return Optional.of(recording.withProbe(new Probe(contacts, true)).withDelays(delays));
    }

    /**
     * Parses the shank of {@code channel}, whose value in {@code banks} is "bank", or "bank:shank" on a multi-shank
     * probe.
     */
    private static int parseShank(Path file, Map<String, String> banks, String channel) {
        String value = banks.getOrDefault(channel, "");
        return value.contains(":")
                ? Math.abs(
                        Text.parseInt(file, "CHANNELS", value.substring(value.indexOf(':') + 1)) % Limits.MAX_CHANNELS)
                : 0;
    }

    private static Map<String, String> getAttributes(Xml probe, String element) {
        return probe.findElements(element).stream()
                .findFirst()
                .map(Xml::getAttributes)
                .orElse(Map.of());
    }
}
